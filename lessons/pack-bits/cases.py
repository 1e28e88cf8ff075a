import numpy as np


def case(size, random):
    words = size
    x = random.uniform(-1, 1, 32 * words).astype("float32")
    bits = np.packbits(x > 0, bitorder="little").view("<u4")
    return {"x": x, "bits": bits, "words": words}
