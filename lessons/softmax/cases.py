import numpy as np


def case(size, random):
    rows, cols = size
    x = random.uniform(90, 100, (rows, cols)).astype("float32")
    y = np.exp(x.astype(float)) / np.exp(x.astype(float)).sum(1, keepdims=True)
    return {"x": x, "y": y, "rows": rows, "cols": cols}
