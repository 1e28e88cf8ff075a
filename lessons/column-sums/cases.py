import numpy as np


def case(size, random):
    rows, cols = size
    a = random.integers(0, 10, (rows, cols))
    sums = a.sum(0)
    return {"a": a, "sums": (np.zeros_like(sums), sums), "rows": rows, "cols": cols}
