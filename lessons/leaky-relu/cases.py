import numpy as np


def case(size, random):
    n = size
    x = random.uniform(-1, 1, n).astype("float32")
    y = np.where(x > 0, x, x / 8)
    return {"x": x, "y": y, "n": n}
