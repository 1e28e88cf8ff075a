from numpy.lib.stride_tricks import sliding_window_view


def case(size, random):
    rows, cols, side = size
    image = random.integers(0, 10, (rows + side - 1, cols + side - 1))
    across = sliding_window_view(image, side, 1).sum(2)
    blurred = sliding_window_view(across, side, 0).sum(2)
    return {"image": image, "blurred": blurred, "rows": rows, "cols": cols, "side": side}
