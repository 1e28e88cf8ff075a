import numpy as np


def case(size, random):
    n = size
    values = random.integers(-9, 10, n)
    kept = np.pad(values[values > 0], (0, np.count_nonzero(values <= 0)))
    return {"values": values, "kept": (np.zeros_like(kept), kept), "n": n}
