import numpy as np


def case(size, random):
    n, terms = size
    x, c = random.uniform(-1, 1, n).astype("float32"), random.uniform(-1, 1, terms).astype("float32")
    y = np.polyval(c[::-1].astype(float), x)
    return {"x": x, "c": c, "y": y, "n": n, "terms": terms}
