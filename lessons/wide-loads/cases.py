def case(size, random):
    n = size
    image = random.integers(0, 256, n)
    negative = 255 - image
    return {"image": image, "negative": negative, "n": n}
