import numpy as np


def case(size, random):
    rows, cols = size
    x, bias = random.uniform(-1, 1, (rows, cols)).astype("float32"), random.uniform(-1, 1, cols).astype("float32")
    y = x + (x + bias) / (1 + np.exp(-(x + bias)))
    return {"x": x, "bias": bias, "y": y, "rows": rows, "cols": cols}
