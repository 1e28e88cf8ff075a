def case(size, random):
    rows, cols = size
    table, order = random.random((rows, cols)), random.permutation(cols)
    after = table[:, order]
    return {"table": (table, after), "order": order, "rows": rows, "cols": cols}
