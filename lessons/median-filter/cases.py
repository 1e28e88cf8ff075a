import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def case(size, random):
    rows, cols = size
    image = random.integers(0, 100, (rows + 2, cols + 2))
    clean = np.median(sliding_window_view(image, (3, 3)), (2, 3))
    return {"image": image, "clean": clean, "rows": rows, "cols": cols}
