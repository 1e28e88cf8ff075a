def case(size, random):
    n = size
    place = random.uniform(-1, 1, (3, n)).astype("float32")
    apart = place[:, None, :] - place[:, :, None]
    pull = (apart * ((apart**2).sum(0) + 0.01) ** -1.5).sum(2, dtype=float)
    return {"place": place, "pull": pull, "n": n}
