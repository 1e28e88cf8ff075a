import numpy as np


def case(size, random):
    """Each input, the expected value of each output, and the launch. Take all randomness from `random`."""
    x = random.uniform(-100, 100, size).astype(np.float32)
    factor = np.float32(random.uniform(2, 5))
    return {"x": x, "y": factor * x, "factor": factor, "n": size, "grid": (size + 255) // 256, "block": 256}
