import numpy as np


def case(size, random):
    n, d = size
    q, k, v = random.uniform(-1, 1, (3, n, d)).astype("float32")
    weights = np.exp(q.astype(float) @ k.T)
    o = weights @ v / weights.sum(1, keepdims=True)
    return {"q": q, "k": k, "v": v, "o": o, "n": n, "d": d}
