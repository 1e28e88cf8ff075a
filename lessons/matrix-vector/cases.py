def case(size, random):
    rows, cols = size
    a, x = random.uniform(-1, 1, (rows, cols)).astype("float32"), random.uniform(-1, 1, cols).astype("float32")
    y = a.astype(float) @ x
    return {"a": a, "x": x, "y": y, "rows": rows, "cols": cols}
