import numpy as np


def case(size, random):
    rows, cols = size
    raw = random.random((rows, cols))
    photo = np.pad(np.sqrt(1 + np.sin(raw) * np.exp(-raw))[1:-1, 1:-1], 1)
    return {"raw": raw, "photo": photo, "rows": rows, "cols": cols}
