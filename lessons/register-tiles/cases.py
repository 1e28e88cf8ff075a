def case(size, random):
    n = size
    a, b = random.uniform(-1, 1, (2, n, n)).astype("float32")
    c = a.astype(float) @ b
    return {"a": a, "b": b, "c": c, "n": n}
