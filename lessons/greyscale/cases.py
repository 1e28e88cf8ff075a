def case(size, random):
    rows, cols = size
    image = random.integers(0, 256, (rows, cols, 3))
    grey = image @ [77, 150, 29] // 256
    return {"image": image, "grey": grey, "rows": rows, "cols": cols}
