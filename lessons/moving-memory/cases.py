def case(size, random):
    rows, cols = size
    x, fade = random.uniform(-1, 1, (rows, cols)).astype("float32"), int(random.integers(5, 10)) / 10
    y = x.astype(float)
    for col in range(1, cols):
        y[:, col] += fade * y[:, col - 1]
    return {"x": x, "y": y, "fade": fade, "rows": rows, "cols": cols}
