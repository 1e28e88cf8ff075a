import numpy as np


def case(size, random):
    rows, cols = size
    x = random.uniform(-1, 1, (rows, cols)).astype("float32") + random.integers(0, 5, (rows, 1))
    y = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 0.001)
    return {"x": x, "y": y, "rows": rows, "cols": cols}
