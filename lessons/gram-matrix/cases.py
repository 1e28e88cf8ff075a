import numpy as np


def case(size, random):
    n, cols = size
    x = random.integers(-2, 3, (n, cols))
    gram = x.T @ x
    return {"x": x, "gram": (np.zeros_like(gram), gram), "n": n, "cols": cols}
