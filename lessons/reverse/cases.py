def case(size, random):
    n = size
    values = random.integers(0, 100, n)
    after = values[::-1]
    return {"values": (values, after), "n": n}
