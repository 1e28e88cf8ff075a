def case(size, random):
    rows, cols, words = size
    tokens, table = random.integers(0, words, rows), random.uniform(-1, 1, (words, cols)).astype("float32")
    vectors = table[tokens]
    return {"tokens": tokens, "table": table, "vectors": vectors, "rows": rows, "cols": cols, "words": words}
