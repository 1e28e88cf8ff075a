"""Seeds the generators of `numba.cuda.random` with NumPy, which is quicker than compiling Numba's loop for it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gputui.languages.python.host_api.memory.allocation import device_array
from gputui.languages.python.host_api.streams import AnyStream
from gputui.languages.python.kernel_api.random import xoroshiro128p_dtype

States = NDArray[np.uint64]
"""One row of two words for each generator."""

JUMP = 0xD86B048B86AA9922_BEAC0467EBA5FACB
"""The polynomial that advances xoroshiro128+ by 2**64 steps."""
WORD = 2**64 - 1


def create_xoroshiro128p_states(n: int, seed: int, subsequence_start: int = 0, stream: AnyStream = 0) -> Any:
    states = device_array(n, xoroshiro128p_dtype, stream=stream)
    init_xoroshiro128p_states(states, seed, subsequence_start, stream)
    return states


def init_xoroshiro128p_states(states: Any, seed: int, subsequence_start: int = 0, stream: AnyStream = 0) -> None:
    seeded = _sequences(len(states), int(seed), int(subsequence_start) & WORD)
    states.copy_to_device(seeded.view(xoroshiro128p_dtype).ravel(), stream=stream)


def _sequences(count: int, seed: int, first: int) -> States:
    """Generator `i` is the seed jumped `first + i` times.

    A jump is linear in the state's bits, so it is a matrix. Squaring that doubles the leap, and the generators made.
    """
    states = np.full((1, 2), _split_mix(seed), np.uint64)
    leap = _jump_matrix()
    while first or len(states) < count:
        if first & 1:
            states = _apply(leap, states)
        if len(states) < count:
            states = np.concatenate([states, _apply(leap, states[: count - len(states)])])
        leap, first = _apply(leap, leap), first >> 1
    return states[:count]


def _split_mix(seed: int) -> int:
    z = (seed + 0x9E3779B97F4A7C15) & WORD
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & WORD
    z = (z ^ z >> 27) * 0x94D049BB133111EB & WORD
    return z ^ z >> 31


def _jump_matrix() -> States:
    """Row `b` is where a jump takes the state that has only bit `b` set."""
    s0, s1 = np.array([(1 << bit & WORD, 1 << bit >> 64) for bit in range(128)], np.uint64).T
    jumped = np.zeros((128, 2), np.uint64)
    for bit in range(128):
        if JUMP >> bit & 1:
            jumped ^= np.stack([s0, s1], axis=1)
        mixed = s0 ^ s1
        s0, s1 = (s0 << 55 | s0 >> 9) ^ mixed ^ mixed << 14, mixed << 36 | mixed >> 28
    return jumped


def _apply(matrix: States, states: States) -> States:
    """Multiplies over GF(2), a byte of each state at a time."""
    result = np.zeros_like(states)
    for rows, column in zip(matrix.reshape(16, 8, 2), states.astype("<u8").view(np.uint8).T, strict=True):
        table = np.zeros((1, 2), np.uint64)
        for row in rows:
            table = np.concatenate([table, table ^ row])
        result ^= table.take(column, axis=0)
    return result
