"""cuRAND's host generators. Each runs many sequences side by side, and deals their numbers out in turn."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint32]
WEYL_STEP, LOG2_SEQUENCE_LENGTH = 362437, 67
WORD = 0xFFFFFFFF


class Xorwow:
    SEQUENCES = 4096

    def __init__(self, seed: int, offset: int = 0) -> None:
        self._state = self.states(seed, self.SEQUENCES, offset // self.SEQUENCES)
        """The sequence whose turn it is comes first."""
        self.draw(offset % self.SEQUENCES, 1)

    @staticmethod
    def states(seed: int, count: int, rounds: int = 0) -> Words:
        """A column for each of the first sequences, once it has given `rounds` numbers."""
        low, high = 1099087573 * (seed & WORD ^ 0xAAD26B49) & WORD, 2591861531 * (seed >> 32 ^ 0xF7DCEFDD) & WORD
        first = np.array([[123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low]])
        bits = _bits(first.astype(np.uint32))
        while len(bits) < count:
            bits = np.vstack(
                [bits, bits[: count - len(bits)] @ _jump(LOG2_SEQUENCE_LENGTH + len(bits).bit_length() - 1) % 2]
            )
        for power in (power for power in range(rounds.bit_length()) if rounds >> power & 1):
            bits = bits @ _jump(power) % 2
        counters = np.full(count, (6615241 + high + low + WEYL_STEP * rounds) & WORD, np.uint32)
        return np.vstack([np.packbits(bits.astype(np.uint8), 1, "little").view(np.uint32).T, counters])

    def draw(self, count: int, width: int, words_per_output: int = 1) -> Words:
        """`count` rows, each of `width` numbers in a row from one sequence."""
        drawn, (rounds, rest) = np.empty((width, count), np.uint32), divmod(count, self.SEQUENCES)
        if rounds:
            self._whole_rounds(drawn[:, : count - rest].reshape(width, rounds, -1).swapaxes(0, 1))
        if rest:
            for row in drawn:
                row[-rest:] = advance(self._state[:, :rest])
            self._state = np.roll(self._state, -rest, axis=1)
        return drawn.T

    def _whole_rounds(self, out: Words) -> None:
        """The next numbers of every sequence. Its register is the last five rows of a history, so nothing shifts."""
        count = out.size // self.SEQUENCES
        history = np.empty((5 + count, self.SEQUENCES), np.uint32)
        history[:5] = self._state[:5]
        for first in range(0, count, 5):
            oldest: NDArray[Any] = history[first : min(first + 5, count)]
            oldest = oldest ^ oldest >> 2
            oldest ^= oldest << 1
            for row, part in enumerate(oldest, first + 5):
                np.bitwise_xor(part, history[row - 1], out=part)
                np.bitwise_xor(part, history[row - 1] << 4, out=history[row])
        steps = np.arange(1, count + 1, dtype=np.uint32) * np.uint32(WEYL_STEP)
        np.add(history[5:].reshape(out.shape), steps.reshape(*out.shape[:2], 1), out=out)
        out += self._state[5]
        self._state[:5] = history[-5:]
        self._state[5] += steps[-1]


def advance(states: Words) -> Words:
    """The next number of each of `Xorwow.states`."""
    _shift(states[:5])
    states[5] += WEYL_STEP
    return np.asarray(states[4] + states[5])


def _shift(register: Words) -> None:
    oldest = register[0] ^ register[0] >> 2
    register[:4] = register[1:]
    register[4] ^= register[4] << 4 ^ oldest ^ oldest << 1


def _bits(registers: Words) -> NDArray[np.float32]:
    return np.unpackbits(np.ascontiguousarray(registers).view(np.uint8), 1, bitorder="little").astype(np.float32)


@cache
def _jump(power: int) -> NDArray[np.float32]:
    """The register is linear in its bits, so 2 ** power steps are one matrix."""
    if power:
        return np.asarray(_jump(power - 1) @ _jump(power - 1) % 2)
    registers = np.packbits(np.eye(160, dtype=np.uint8), 1, "little").view(np.uint32)
    _shift(registers.T)
    return _bits(registers)


class Philox:
    """Each sequence gives four outputs in its turn, which for doubles takes two of its counters."""

    SEQUENCES = 65536

    def __init__(self, seed: int, offset: int = 0) -> None:
        self._key, self._offset = (seed & WORD, seed >> 32), offset
        rounds, rest = divmod(offset // 4, self.SEQUENCES)
        self._counters = (rounds + (np.arange(self.SEQUENCES) < rest)).astype(np.uint64)

    def draw(self, count: int, width: int, words_per_output: int = 1) -> Words:
        first, skipped = divmod(self._offset, 4)
        self._offset += count * width // words_per_output
        turns = np.arange(-(-self._offset // 4) - first, dtype=np.uint64)
        sequences = (turns + first) % self.SEQUENCES
        starts = self._counters[sequences] + turns // self.SEQUENCES * words_per_output
        np.add.at(self._counters, sequences[: self._offset // 4 - first], words_per_output)
        counters = np.add.outer(starts, np.arange(words_per_output, dtype=np.uint64)).ravel()
        words = self._scrambled(counters, sequences.repeat(words_per_output))[skipped * words_per_output :]
        return words[: count * width].reshape(count, width)

    def _scrambled(self, counters: NDArray[np.uint64], sequences: NDArray[np.uint64]) -> Words:
        block: list[Any] = [counters & WORD, counters >> 32, sequences, sequences * 0]
        (x, y, z, w), (low, high) = block, self._key
        for _ in range(10):
            one, other = x * np.uint64(0xD2511F53), z * np.uint64(0xCD9E8D57)
            x, y, z, w = other >> 32 ^ y ^ np.uint64(low), other & WORD, one >> 32 ^ w ^ np.uint64(high), one & WORD
            low, high = (low + 0x9E3779B9) & WORD, (high + 0xBB67AE85) & WORD
        return np.stack([x, y, z, w], axis=1).astype(np.uint32).ravel()


Generator = Xorwow | Philox
Distribution = Callable[[Generator, int, Any], NDArray[Any]]


def words(generator: Generator, count: int, dtype: Any = np.uint32) -> Words:
    return generator.draw(count, 1)[:, 0]


def uniform(generator: Generator, count: int, dtype: Any) -> NDArray[Any]:
    """In (0, 1]."""
    if dtype == np.float32:
        return _single(words(generator, count))
    return _double(generator.draw(count, 2, 2))


def normal(generator: Generator, count: int, dtype: Any) -> NDArray[Any]:
    """Box and Muller's method makes two at a time, so `count` must be even."""
    halves = np.hsplit(generator.draw(count // 2, 2 * (size := np.dtype(dtype).itemsize // 4), size), 2)
    first, second = (_single(each[:, 0]) if dtype == np.float32 else _double(each) for each in halves)
    radius, angle = np.sqrt(-2 * np.log(first)), second * first.dtype.type(2 * np.pi)
    return np.stack([radius * np.sin(angle), radius * np.cos(angle)], axis=1).ravel()


def _single(numbers: Words) -> NDArray[np.float32]:
    return np.asarray(numbers.astype(np.float32) * np.float32(2.0**-32) + np.float32(2.0**-33))


def _double(pairs: Words) -> NDArray[np.float64]:
    whole = pairs[:, 1].astype(np.int64)
    whole <<= 21
    whole ^= pairs[:, 0]
    values = whole.astype(np.float64)
    values *= 2.0**-53
    values += 2.0**-54
    return values
