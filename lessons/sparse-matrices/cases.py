import numpy as np


def case(size, random):
    rows, usual = size
    lengths = random.exponential(usual, rows).astype(int)
    lengths[0] += 1
    starts = np.array([0, *lengths.cumsum()])
    columns, values, x = (
        random.integers(0, rows, starts[-1]),
        random.uniform(-1, 1, starts[-1]).astype("float32"),
        random.uniform(-1, 1, rows).astype("float32"),
    )
    y = np.bincount(np.arange(rows).repeat(lengths), values * x[columns], rows)
    return {"starts": starts, "columns": columns, "values": values, "x": x, "y": y, "rows": rows}
