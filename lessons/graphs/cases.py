import numpy as np


def case(size, random):
    n, rounds = size
    ring = after = random.uniform(1, 100, n)
    for _ in range(4 * rounds):
        after = (np.roll(after, 1) + after + np.roll(after, -1)) / 3
    return {"ring": (ring, after), "n": n, "rounds": rounds}
