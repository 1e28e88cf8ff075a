"""Random control flow over mixed integer types: 32 lanes under masks must agree with one thread at a time."""

import random

import numba
import numpy as np
import pytest

from gputui.languages.python.kernel_api import NAMES

THREADS = 80  # Two whole warps and a part of one.
TYPES = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64"]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.types = {name: self.random.choice(TYPES) for name in "abcd"}

    def expression(self, depth=2):
        pick = self.random.choice
        if depth == 0:
            return pick([*"abcd", "t", "data[t]", str(self.random.randint(-9, 300))])
        left, right = self.expression(depth - 1), self.expression(self.random.randrange(depth))
        return pick(
            [
                f"({left} {pick('+-*&|^')} int64({right}))",
                f"{pick(TYPES)}({left} {pick('+*^')} {right})",
                f"(int64({left}) {pick(['//', '%'])} (int64({right}) % 1000 * 2 - 701))",
                f"({left} {pick(['//', '%'])} {pick([3, 8, 10, -7])})",
                f"(int64({left}) {pick(['<<', '>>'])} (int64({right}) & 7))",
                f"{pick(['min', 'max'])}(int64({left}), int64({right}))",
                f"data[int64({left}) % {THREADS}]",
            ]
        )

    def condition(self):
        simple = (
            f"int64({self.expression(1)}) % 7 {self.random.choice(['<', '>', '==', '!='])} {self.random.randint(1, 5)}"
        )
        return simple + self.random.choice(["", "", f" and t & {self.random.randint(1, 7)}", " or a > b"])

    def block(self, depth, in_loop):
        return [f"    {line}" for _ in range(self.random.randint(1, 3)) for line in self.statement(depth, in_loop)]

    def statement(self, depth, in_loop):
        kinds = ["assign", "store", "leave", *(["if", "else", "for", "while"] * 2 if depth else [])]
        kind, name = self.random.choice(kinds), self.random.choice("abcd")
        if kind == "assign":
            return [f"{name} = {self.types[name]}({self.expression()})"]
        if kind == "store":
            return [f"out[t, 4] = out[t, 4] * 31 + int64({self.expression(1)})"]
        if kind == "leave":
            return [
                f"if {self.condition()}:",
                f"    {self.random.choice(['break', 'continue'] * 3 * in_loop + ['return'])}",
            ]
        if kind == "for":
            return [f"for i{depth} in range(int64({self.expression(1)}) % 5):", *self.block(depth - 1, True)]
        if kind == "while":
            count = f"n{depth}"
            head = [f"{count} = 0", f"while {count} < 6 and ({self.condition()}):", f"    {count} += 1"]
            return head + self.block(depth - 1, True)
        branch = [f"if {self.condition()}:", *self.block(depth - 1, in_loop)]
        return branch + (["else:", *self.block(depth - 1, in_loop)] if kind == "else" else [])

    def source(self):
        body = [
            f"    {name} = {type_}(data[(t + {n}) % {THREADS}])" for n, (name, type_) in enumerate(self.types.items())
        ]
        body += self.block(3, False) + self.block(3, False) + self.block(2, False)
        body += [f"    out[t, {n}] = {name}" for n, name in enumerate("abcd")]
        return "\n".join(["def thread(t, data, out):", *body, "def kernel(data, out):", "    t = grid(1)", *body])


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 24))])
def test_every_build_and_tier_agrees_with_njit(seed, make_gpu):
    source = Writer(seed).source()
    scope = {name: getattr(numba, name) for name in TYPES} | NAMES
    exec(source, scope)
    data = np.random.default_rng(seed).integers(-(2**31), 2**31, THREADS).astype(np.int32)

    expected, thread = np.ones((THREADS, 5), np.int64), numba.njit(scope["thread"])
    for t in range(THREADS):
        thread(t, data, expected)
    launches = []
    for settings in ({}, {"tier": 2}, {"debug_build": True}):
        out = np.ones_like(expected)
        launches.append(make_gpu(**settings).run(scope["kernel"], 1, THREADS, data, out))
        np.testing.assert_array_equal(out, expected, err_msg=source)
    assert launches[0].analysis == launches[1].analysis
