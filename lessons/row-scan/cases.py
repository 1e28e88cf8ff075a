def case(size, random):
    rows, cols = size
    a = random.integers(0, 10, (rows, cols))
    totals = a.cumsum(1)
    return {"a": a, "totals": totals, "rows": rows, "cols": cols}
