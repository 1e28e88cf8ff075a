def case(size, random):
    rows, cols = size
    scores = random.integers(-50, 0, (rows, cols))
    best = scores.argmax(1)
    return {"scores": scores, "best": best, "rows": rows, "cols": cols}
