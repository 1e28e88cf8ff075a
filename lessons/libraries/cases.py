def case(size, random):
    m, k, n = size
    a, b = random.uniform(-1, 1, (m, k)).astype("float32"), random.uniform(-1, 1, (k, n)).astype("float32")
    c = a.astype(float) @ b
    return {"a": a, "b": b, "c": c, "m": m, "k": k, "n": n}
