def case(size, random):
    n = size
    a, b = random.integers(-3, 4, (2, n, n)).astype(float)
    c = a @ b
    return {"a": a, "b": b, "c": c, "n": n}
