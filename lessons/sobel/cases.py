import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def case(size, random):
    rows, cols = size
    image = random.integers(0, 256, (rows + 2, cols + 2))
    windows, weights = sliding_window_view(image, (3, 3)), np.outer([1, 2, 1], [-1, 0, 1])
    edges = abs((windows * weights).sum((2, 3))) + abs((windows * weights.T).sum((2, 3)))
    return {"image": image, "edges": edges, "rows": rows, "cols": cols}
