import numpy as np


def case(size, random):
    rows, cols = size
    a = random.integers(0, 1000, (rows, cols))
    after = np.sort(a, 1)
    return {"a": (a, after), "rows": rows, "cols": cols}
