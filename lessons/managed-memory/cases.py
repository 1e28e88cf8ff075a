def case(size, random):
    n = size
    before = after = random.uniform(100, 200, n)
    for _ in range(8):
        after = after * 1.05 - 1
    return {"before": before, "after": after, "n": n}
