"""The tensor cores' operations: products of small matrices whose elements are spread over a warp's registers."""

from collections.abc import Iterator
from enum import Enum
from itertools import product
from typing import Literal, NamedTuple

from gputui.device import features

Element = Enum("Element", "F16 BF16 TF32 F32 F64 E4M3 E5M2 S8 U8 S4 U4 S32 XOR AND", start=0)
"""As in executor/native/machine.h. XOR and AND are single bits, by what takes the place of their product."""
BITS = dict(zip(Element, (16, 16, 32, 32, 64, 8, 8, 8, 8, 4, 4, 32, 1, 1), strict=True))
COLUMNS = 8
FAMILIES = {
    "F16": ("F16 F32", features.TENSOR_CORES),
    "BF16": ("F32", features.AMPERE_MATRICES),
    "TF32": ("F32", features.AMPERE_MATRICES),
    "F64": ("F64", features.AMPERE_MATRICES),
    "E4M3 E5M2": ("F16 F32", features.FLOAT8_MATRICES),
    "S8 U8": ("S32", features.TURING_MATRICES),
    "S4 U4": ("S32", features.TURING_MATRICES),
    "XOR": ("S32", features.TURING_MATRICES),
    "AND": ("S32", features.AMPERE_MATRICES),
}
"""The types that multiply one another, with those of their sums and the first GPUs to have them."""


class Product(NamedTuple):
    """D = A B + C, where A is `rows` by `depth`, and B `depth` by 8."""

    rows: int
    depth: int
    d: Element
    a: Element
    b: Element
    c: Element
    needs: features.Feature

    @property
    def name(self) -> str:
        return f"m{self.rows}n8k{self.depth}." + ".".join(
            each.name.lower() for each in (self.d, self.a, self.b, self.c)
        )

    @property
    def registers(self) -> tuple[int, int]:
        """Those of A and of B, in each lane."""
        word = max(32, BITS[self.a])
        return self.rows * self.depth * BITS[self.a] // 32 // word, COLUMNS * self.depth * BITS[self.a] // 32 // word

    @property
    def multiply_adds(self) -> int:
        return self.rows * COLUMNS * self.depth


class Rearrangement(NamedTuple):
    """Moves 8 by 8 matrices of 16-bit elements between the lanes of a warp.

    As rows, lane 8m + r holds row r of matrix m. As fragments, register m of lane 4r + c holds its elements 2c, 2c + 1.
    """

    move: Literal["to_fragments", "to_rows", "between_fragments"]
    matrices: int
    transposes: bool

    @property
    def name(self) -> str:
        return f"{self.move}.x{self.matrices}.{'trans' if self.transposes else 'plain'}"


def products() -> Iterator[Product]:
    for factors, (sums, needs) in FAMILIES.items():
        for d, a, b, c in product(
            *([Element[name] for name in each.split()] for each in (sums, factors, factors, sums))
        ):
            least = 4 if a is Element.F64 else 128 // BITS[a]
            shapes = [(8, least)] * (a is Element.F64 or c is Element.S32) + [(16, least), (16, 2 * least)] * (
                BITS[a] < 64
            )
            yield from (Product(rows, depth, d, a, b, c, needs) for rows, depth in shapes)


def as_instruction(each: Product) -> Product:
    """WMMA leaves the shape to the compiler. `mma.sync` names it, and the larger ones came later."""
    is_turings = each.rows == 8 or (each.a, each.depth) == (Element.F16, 8)
    shape = features.TURING_MATRICES if is_turings else features.AMPERE_MATRICES
    return each._replace(needs=max(each.needs, shape, key=lambda feature: feature.since))


REARRANGEMENTS = [
    *(
        Rearrangement(move, count, how)
        for move in ("to_fragments", "to_rows")
        for count in (1, 2, 4)
        for how in (False, True)
    ),
    Rearrangement("between_fragments", 1, True),
]
