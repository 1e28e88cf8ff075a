import numpy as np


def case(size, random):
    n = int(np.prod(size))
    a = random.random(n, "float32")
    return {"a": a, "b": 2 * a, "visits": (np.zeros(n), np.ones(n)), "n": n, "grid": -(-n // 32), "block": 32}
