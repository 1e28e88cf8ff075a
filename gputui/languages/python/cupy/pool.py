"""The books of CuPy's memory pool. Each array still has an allocation of its own, so that an overrun is seen."""

from dataclasses import dataclass

UNIT = 512


@dataclass(eq=False)
class Chunk:
    """A part of what one `cudaMalloc` gave."""

    size: int
    before: "Chunk | None" = None
    after: "Chunk | None" = None


class Arena:
    """One GPU's chunks."""

    def __init__(self) -> None:
        self.spare: dict[Chunk, None] = {}
        self.total = self.used = self.limit = 0

    def take(self, size: int) -> Chunk | None:
        """The spare chunk that fits best, cut to size."""
        chunk = min((each for each in self.spare if each.size >= size), key=lambda each: each.size, default=None)
        if chunk is None:
            return None
        del self.spare[chunk]
        if chunk.size > size:
            rest = Chunk(chunk.size - size, chunk, chunk.after)
            if chunk.after:
                chunk.after.before = rest
            chunk.size, chunk.after, self.spare[rest] = size, rest, None
        self.used += size
        return chunk

    def grow(self, size: int) -> Chunk:
        self.total += size
        self.used += size
        return Chunk(size)

    def give_back(self, chunk: Chunk) -> None:
        self.used -= chunk.size
        self.spare[chunk] = None
        for first, second in ((chunk, chunk.after), (chunk.before, chunk)):
            if first and second and first in self.spare and second in self.spare:
                del self.spare[second]
                first.size, first.after = first.size + second.size, second.after
                if second.after:
                    second.after.before = first

    def shrink(self) -> list[int]:
        """Gives up the blocks of which no part is in use, and returns their sizes."""
        whole = [chunk for chunk in self.spare if not (chunk.before or chunk.after)]
        for chunk in whole:
            del self.spare[chunk]
            self.total -= chunk.size
        return [chunk.size for chunk in whole]
