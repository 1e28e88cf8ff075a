def case(size, random):
    n = size
    values = random.integers(0, 10, n)
    totals = values.cumsum()
    return {"values": values, "totals": totals, "n": n}
