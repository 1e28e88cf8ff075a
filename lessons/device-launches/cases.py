import numpy as np


def case(size, random):
    runs, longest = size
    values, lengths = random.integers(0, 100, runs), random.integers(1, 8, runs)
    lengths[::256] = longest
    starts, out = np.array([0, *lengths.cumsum()]), values.repeat(lengths)
    return {"values": values, "starts": starts, "out": out, "runs": runs}
