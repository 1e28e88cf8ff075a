import numpy as np


def case(size, random):
    n = size
    a, b = random.integers(0, 256, (2, n))
    counts = np.bincount(a // 64 * 4 + b // 64, minlength=16).reshape(4, 4)
    return {"a": a, "b": b, "counts": (np.zeros_like(counts), counts), "n": n}
