"""Warp calls in random divergent arms must give what 32 independent threads get when they meet at each."""

import random
from contextlib import suppress

import numpy as np
import pytest

from gputui.languages.python.kernel_api import NAMES

FULL, LANES = 0xFFFFFFFF, range(32)
CALLS = {
    "shfl_xor_sync": lambda given, lane: given[lane ^ given[lane][1]][0],
    "shfl_sync": lambda given, lane: given[given[lane][1]][0],
    "shfl_down_sync": lambda given, lane: given[source if (source := lane + given[lane][1]) < 32 else lane][0],
    "ballot_sync": lambda given, lane: signed_mask(each[0] for each in given),
    "match_any_sync": lambda given, lane: signed_mask(each == given[lane] for each in given),
}


def signed_mask(truths):
    """Numba gives an int32."""
    return (sum(bool(truth) << lane for lane, truth in enumerate(truths)) + 2**31) % 2**32 - 2**31


def meeting(pick, call, depth):
    """Every path makes exactly one `call`."""
    target, left, right = (pick.choice("abc") for _ in range(3))
    if depth and pick.random() < 0.8:
        arms = [[f"    {line}" for line in meeting(pick, call, depth - 1)] for _ in range(2)]
        return [f"if ({left} + t) % {pick.randint(2, 5)} == 0:", *arms[0], "else:", *arms[1]]
    work = [f"for _ in range({left} % 3):", f"    {right} = ({right} * 7 + t) % 1009"] * pick.randint(0, 1)
    arguments = f"{right}, {left} % 32" if call.startswith("shfl") else f"{right} % 3"
    return [*work, f"{target} = (<<{call}({arguments})>> + {pick.randint(0, 99)}) % 1009"]


def body_of(seed):
    pick = random.Random(seed)
    turn = [line for _ in range(4) for line in meeting(pick, pick.choice(list(CALLS)), 2)]
    turn += ["if (a + t) % 3 == 0:", "    continue", "b = (b + c) % 1009"]
    lines = ["a, b, c = t, t * t, 5", "for turn in range(3):", *(f"    {line}" for line in turn), "out[t] = a + b * c"]
    return "".join(f"\n    {line}" for line in lines)


def one_thread_at_a_time(body):
    scope, out = {name: lambda *given, name=name: (name, given) for name in CALLS}, [0] * 32
    exec("def thread(t, out):" + body.replace("<<", "(yield ").replace(">>", ")"), scope)
    threads, results = [scope["thread"](t, out) for t in LANES], [None] * 32
    while True:
        asked = []
        for thread, result in zip(threads, results, strict=True):
            with suppress(StopIteration):
                asked.append(thread.send(result))
        if not asked:
            return out
        results = [CALLS[asked[0][0]]([given for _, given in asked], lane) for lane in LANES]


@pytest.mark.parametrize("seed", [*range(2), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 10))])
def test_lanes_meet_whichever_arms_they_are_in(seed, make_gpu):
    body, scope = body_of(seed), dict(NAMES)
    on_gpu = body.replace("<<", "").replace(">>", "").replace("_sync(", f"_sync({FULL}, ")
    exec("def kernel(out):\n    t = grid(1)" + on_gpu, scope)
    for settings in ({}, {"check": True}):
        gpu, out = make_gpu(**settings), np.zeros(32, np.int64)
        gpu.run(scope["kernel"], 1, 32, out)
        assert (out.tolist(), gpu.problems) == (one_thread_at_a_time(body), []), body
