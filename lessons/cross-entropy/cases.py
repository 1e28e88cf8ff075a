import numpy as np


def case(size, random):
    rows, cols = size
    scores = random.uniform(-3, 3, (rows, cols)).astype("float32") + 100 * random.integers(-1, 2, (rows, 1))
    labels = random.integers(0, cols, rows)
    loss = np.log(np.exp(scores).sum(1)) - scores[range(rows), labels]
    return {"scores": scores, "labels": labels, "loss": loss, "rows": rows, "cols": cols}
