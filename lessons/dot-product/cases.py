import numpy as np


def case(size, random):
    n = size
    a, b = random.integers(-2, 3, (2, n))
    total = np.array([a @ b])
    return {"a": a, "b": b, "total": (np.zeros_like(total), total), "n": n}
