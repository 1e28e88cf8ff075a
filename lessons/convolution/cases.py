import numpy as np
from numpy.lib.stride_tricks import sliding_window_view


def case(size, random):
    rows, cols = size
    image, weights = (
        random.uniform(-1, 1, (rows, cols)).astype("float32"),
        random.uniform(-1, 1, (7, 7)).astype("float32"),
    )
    filtered = np.einsum("rcyx,yx->rc", sliding_window_view(np.pad(image, 3), (7, 7)), weights)
    return {"image": image, "weights": weights, "filtered": filtered, "rows": rows, "cols": cols}
