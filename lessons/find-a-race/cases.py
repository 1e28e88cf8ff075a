import numpy as np


def case(size, random):
    n = size
    heights = random.random(n, "float32")
    is_peak = (heights[:-2] < heights[1:-1]) & (heights[1:-1] > heights[2:])
    peaks = np.array([np.count_nonzero(is_peak & (np.arange(2, n) % 256 > 1))])
    return {"heights": heights, "peaks": (np.zeros_like(peaks), peaks), "n": n}
