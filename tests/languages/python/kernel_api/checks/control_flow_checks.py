"""Random kernels with nested control flow and mixed integers must agree with `@njit`, run thread by thread."""

import random

import numpy as np
from harness import each
from numba import int8, int32, int64, njit, uint16, uint32

CASTS = {cast.name: cast for cast in (int8, uint16, int32, uint32, int64)}


def expression(rng, depth=2):
    if depth == 0:
        return rng.choice(["x", "y", "t", str(rng.randint(-9, 9))])
    left, right = expression(rng, depth - 1), expression(rng, depth - 1)
    symbol = rng.choice(["+", "-", "*", "^", "&", "//", "%"])
    if symbol in ("//", "%"):
        right = f"({right} | 1)"
    return f"int64({rng.choice(list(CASTS))}({left} {symbol} {right}))"


def block(rng, depth, in_loop):
    lines = []
    for _ in range(rng.randint(1, 3)):
        kind = rng.choice(["assign", "leave", *(["if", "for", "while"] if depth else [])])
        condition = f"{expression(rng, 1)} % {rng.randint(2, 5)} == 1"
        if kind == "assign":
            lines.append(f"{rng.choice('xy')} += {expression(rng)} % 1009")
        elif kind == "leave":
            way = rng.choice(["break", "continue"]) if in_loop and rng.random() < 0.8 else "return x - y"
            lines += [f"if {condition}:", f"    {way}"]
        elif kind == "if":
            lines += [f"if {condition}:", *indented(rng, depth, in_loop), "else:", *indented(rng, depth, in_loop)]
        elif kind == "for":
            lines += [f"for i in range(t % 3, {expression(rng, 1)} % 7):", "    x += i", *indented(rng, depth, True)]
        else:
            count = f"n{depth}"
            lines += [f"{count} = t % 5", f"while {count} > 0:", f"    {count} -= 1", *indented(rng, depth, True)]
    return lines


def indented(rng, depth, in_loop):
    return [f"    {line}" for line in block(rng, depth - 1, in_loop)]


def compare(seed):
    body = ["    x, y = t, 3 - t", *indented(random.Random(seed), 4, False), "    return x * 31 + y"]
    source = "\n".join(["def thread(t):", *body])
    scope = {"__name__": __name__, **CASTS}
    exec(source, scope)
    threads = np.arange(-8, 62)
    on_host = njit(scope["thread"])
    assert each(scope["thread"], threads, dtype=np.int64).tolist() == [on_host(t) for t in threads], source


def check_random_kernels_agree_with_njit():
    for seed in range(6):
        compare(seed)
