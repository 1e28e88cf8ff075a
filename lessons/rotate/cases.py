import numpy as np


def case(size, random):
    rows, cols = size
    image = random.integers(0, 100, (rows, cols))
    turned = np.rot90(image, -1)
    return {"image": image, "turned": turned, "rows": rows, "cols": cols}
