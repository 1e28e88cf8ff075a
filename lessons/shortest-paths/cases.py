import numpy as np


def case(size, random):
    n = size
    cost = random.integers(1, 100, (n, n)).astype("float32")
    best = np.array([(row[:, None] + cost).min(0) for row in cost])
    return {"cost": cost, "best": best, "n": n}
