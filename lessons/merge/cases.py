import numpy as np


def case(size, random):
    n, m = size
    a, b = (np.sort(random.integers(0, n + m, length)) for length in (n, m))
    c = np.sort([*a, *b])
    return {"a": a, "b": b, "c": c, "n": n, "m": m}
