def case(size, random):
    rows, cols = size
    image = random.uniform(-1, 1, (2 * rows, 2 * cols)).astype("float32")
    pooled = image.reshape(rows, 2, cols, 2).max((1, 3))
    return {"image": image, "pooled": pooled, "rows": rows, "cols": cols}
