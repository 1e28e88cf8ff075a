import numpy as np


def case(size, random):
    n = size
    x = random.uniform(0.1, 0.1001, n).astype("float32")
    total = np.array([x.sum(dtype=float)])
    return {"x": x, "total": (np.zeros_like(total), total), "n": n}
