def case(size, random):
    count, side = size
    a, b = random.integers(-3, 4, (2, count, side, side))
    c = a @ b
    return {"a": a, "b": b, "c": c, "count": count, "side": side}
