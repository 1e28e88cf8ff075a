def case(size, random):
    n = size
    readings = random.uniform(-60, -1, n)
    warmest = readings.max(keepdims=True)
    return {"readings": readings, "warmest": warmest, "n": n}
