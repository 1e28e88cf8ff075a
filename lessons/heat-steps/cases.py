import numpy as np


def case(size, random):
    n = size
    before = later = random.uniform(0, 100, n).astype("float32")
    for _ in range(16):
        later = (np.roll(later, 1) + 2 * later + np.roll(later, -1)) / 4
    return {"before": before, "later": later, "n": n}
