import numpy as np


def case(size, random):
    rows, cols = size
    heights = random.integers(0, 100, (rows, cols))
    slope = np.diff(heights, append=heights[:, -1:])
    return {"heights": heights, "slope": slope, "rows": rows, "cols": cols}
