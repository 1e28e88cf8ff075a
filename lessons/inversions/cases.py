import numpy as np


def case(size, random):
    n = size
    x = random.uniform(-1, 1, n).astype("float32")
    total = np.array([sum(np.count_nonzero(x[i] > x[i:]) for i in range(n))])
    return {"x": x, "total": (np.zeros_like(total), total), "n": n}
