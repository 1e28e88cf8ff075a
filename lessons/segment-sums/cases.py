import numpy as np


def case(size, random):
    n, groups = size
    keys, values = np.sort(random.integers(0, groups, n)), random.integers(0, 10, n)
    sums = np.bincount(keys, values, groups)
    return {"keys": keys, "values": values, "sums": (np.zeros_like(sums), sums), "n": n, "groups": groups}
