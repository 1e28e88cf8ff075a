"""Every operation of the kernel IR, and what the compiler, the checker and the model need to know of it.

Those named as in LLVM mean what they mean there. `intrinsics.py` says which calls become which of the others.
"""

from dataclasses import dataclass
from enum import Enum, Flag, StrEnum, auto
from typing import Literal, NamedTuple

from gputui.device import features
from gputui.ir.matrices import Product, Rearrangement

Cost = Enum(
    "Cost",
    "FREE ONE_SLOT BRANCH INTEGER INTEGER_FUNCTION FLOAT COMPARISON CONVERSION APPROXIMATE INDEX_REGISTER REGISTER "
    "CALL SHUFFLE DIVISION RECIPROCAL SQRT RSQRT EXP EXP2 LOG SIN TAN ATAN ATAN2 TANH ERF ERFC POW FMOD FLOOR ROUND "
    "MIN_MAX COPYSIGN TENSOR OF_ROUTINE",
)
"""Classes of operations that cost alike. `executor/costing/instruction_costs.py` has the figures."""

Predicate = StrEnum(
    "Predicate", "EQ NE UGT UGE ULT ULE SGT SGE SLT SLE FALSE OEQ OGT OGE OLT OLE ONE ORD UEQ UNE UNO TRUE"
)
Atomic = StrEnum("Atomic", "XCHG ADD SUB AND OR XOR NAND MAX MIN UMAX UMIN FADD FSUB FMAX FMIN UINC_WRAP UDEC_WRAP CAS")
Axis = StrEnum("Axis", "X Y Z")
Lanes = StrEnum("Lanes", "EQ LT LE GT GE")
Shuffle = StrEnum("Shuffle", "IDX UP DOWN BFLY")
Vote = StrEnum("Vote", "ALL ANY UNI BALLOT COUNT")


class Routine(NamedTuple):
    """A pure function of numbers, by its name in LLVM or in libdevice."""

    name: str
    cost: Cost


class SourceVariable(NamedTuple):
    """A variable of the source, and whether it is an integer, unsigned, a float or a boolean."""

    name: str
    kind: Literal["i", "u", "f", "b"]


Variant = Predicate | Atomic | Axis | Lanes | Shuffle | Vote | Routine | SourceVariable | Product | Rearrangement


class Modifier(Flag):
    NONE = 0
    CONTRACT = auto()
    APPROXIMATE = auto()
    DISJOINT = auto()
    VOLATILE = auto()
    BLOCK_SCOPED = auto()
    NO_SIGNED_WRAP = auto()
    MAY_BE_PADDING = auto()
    NEGATE_PRODUCT = auto()
    NEGATE_ADDEND = auto()
    READ_ONLY = auto()
    PAST_L1 = auto()
    ASYNC = auto()
    """One half of a `cp.async`."""
    BULK = auto()
    """A copy that one thread starts, and a unit of the SM carries out."""
    ONE_MATRIX, TWO_MATRICES, FOUR_MATRICES = auto(), auto(), auto()
    """Each matrix's rows are moved by eight lanes, and the rest take no part."""


@dataclass(frozen=True, eq=False, slots=True)
class Spec:
    cost: Cost
    operands: int | None
    """How many it takes; None if that varies."""
    variant: type | None = None
    effect: bool = False
    """Whether it must run even if nothing uses its result."""
    varies_by: Literal["operands", "warp", "lane"] = "operands"
    """The finest thing on which its result depends. `warp` includes memory, blocks and launches."""
    waits_for: Literal["warp", "tile", "block", "grid", "children"] | None = None
    """The threads that must meet at it."""
    orders_blocks: bool = False
    """Whether it can show a correct kernel the order in which blocks ran."""
    uses_banks: bool = False
    """Whether it takes a pass through shared memory's crossbar."""
    counter: str | None = None
    """The field of `Counters` that counts it, once for each warp."""
    needs: features.Feature | None = None


class Op(Enum):
    def __init__(self, spec: Spec) -> None:
        self.spec = spec

    # Integers and addresses. INDEX(base, i, scale) is base + i * scale, and OFFSET(base, bytes) adds a constant.
    ADD, SUB, MUL, UDIV, SDIV, UREM, SREM = (Spec(Cost.INTEGER, 2) for _ in range(7))
    SHL, LSHR, ASHR, AND, OR, XOR, OFFSET = (Spec(Cost.INTEGER, 2) for _ in range(7))
    INDEX, SELECT = (Spec(Cost.INTEGER, 3) for _ in range(2))
    ZEXT, SEXT = (Spec(Cost.INTEGER, 1) for _ in range(2))
    ICMP = Spec(Cost.INTEGER, 2, Predicate)
    COPY, TRUNC, BITCAST, FNEG = (Spec(Cost.FREE, 1) for _ in range(4))

    # Floats
    FADD, FSUB, FMUL = (Spec(Cost.FLOAT, 2) for _ in range(3))
    FMA = Spec(Cost.FLOAT, 3)
    FDIV = Spec(Cost.DIVISION, 2)
    FREM = Spec(Cost.FMOD, 2)
    FCMP = Spec(Cost.COMPARISON, 2, Predicate)
    FPTRUNC, FPEXT, FPTOUI, FPTOSI, UITOFP, SITOFP = (Spec(Cost.CONVERSION, 1) for _ in range(6))

    # Routines: libdevice's, and LLVM's by the form of their calls
    LIBDEVICE, LLVM, LLVM_WITH_CONSTANT, LLVM_WITH_OVERFLOW = (Spec(Cost.OF_ROUTINE, None, Routine) for _ in range(4))
    RSQRT = Spec(Cost.RSQRT, 1)

    # Memory. A LOAD or STORE of several values moves adjacent ones. STACK(size) is a called function's local array.
    LOAD = Spec(Cost.ONE_SLOT, 1, varies_by="warp")
    STORE = Spec(Cost.ONE_SLOT, None, effect=True)
    ATOMIC = Spec(Cost.ONE_SLOT, None, Atomic, effect=True, varies_by="lane", needs=features.ATOMICS)
    STACK = Spec(Cost.FREE, 1, varies_by="warp")
    MEMMOVE, MEMSET = (Spec(Cost.CALL, 3, effect=True) for _ in range(2))
    MALLOC, FREE = (Spec(Cost.CALL, 1, effect=True, varies_by="lane", orders_blocks=True) for _ in range(2))
    BLOCK_FENCE = Spec(Cost.CALL, 0, effect=True)
    FENCE = Spec(Cost.CALL, 0, effect=True, orders_blocks=True)
    # ASYNC_WAIT(n) waits for all but the last n groups of copies that have been committed.
    ASYNC_COMMIT = Spec(Cost.ONE_SLOT, 0, effect=True)
    ASYNC_WAIT = Spec(Cost.ONE_SLOT, 1, effect=True)

    # Control. The first operand of a CALL is the function.
    PHI = Spec(Cost.FREE, None, varies_by="warp")
    BR = Spec(Cost.BRANCH, None, effect=True)
    RET = Spec(Cost.ONE_SLOT, None, effect=True)
    CALL = Spec(Cost.CALL, None, effect=True, varies_by="lane")

    # Special registers
    THREAD_INDEX = Spec(Cost.INDEX_REGISTER, 0, Axis, varies_by="lane")
    BLOCK_INDEX = Spec(Cost.INDEX_REGISTER, 0, Axis, varies_by="warp")
    BLOCK_SIZE, GRID_SIZE = (Spec(Cost.REGISTER, 0, Axis, varies_by="warp") for _ in range(2))
    LANE_ID = Spec(Cost.INDEX_REGISTER, 0, varies_by="lane")
    LANE_MASK = Spec(Cost.REGISTER, 0, Lanes, varies_by="lane")
    WARP_ID, SM_ID, SM_COUNT, WARP_SIZE, DYNAMIC_SHARED = (Spec(Cost.REGISTER, 0, varies_by="warp") for _ in range(5))
    CLOCK, GLOBAL_TIMER = (Spec(Cost.REGISTER, 0, effect=True, varies_by="warp", orders_blocks=True) for _ in range(2))

    # Barriers and warp operations. The first operand of one that waits for a warp is the mask of its members.
    # NAMED_BARRIER(number, threads, waits) is PTX's `bar.sync`, or `bar.arrive` if it does not wait.
    BARRIER = Spec(Cost.CALL, 1, effect=True, waits_for="block", uses_banks=True, counter="barriers")
    BARRIER_VOTE = Spec(Cost.CALL, 2, Vote, True, "warp", waits_for="block", uses_banks=True, counter="barriers")
    GRID_BARRIER = Spec(Cost.CALL, 0, effect=True, waits_for="grid", orders_blocks=True, needs=features.GRID_BARRIERS)
    TILE_BARRIER = Spec(Cost.CALL, 1, effect=True, waits_for="tile")
    NAMED_BARRIER = Spec(Cost.CALL, 3, effect=True, waits_for="tile", uses_banks=True, counter="barriers")
    WARP_BARRIER = Spec(Cost.CALL, 1, effect=True, waits_for="warp")
    SHUFFLE = Spec(
        Cost.SHUFFLE, 4, Shuffle, True, "lane", "warp", uses_banks=True, counter="shuffles", needs=features.SHUFFLES
    )
    VOTE = Spec(Cost.CALL, 2, Vote, effect=True, varies_by="warp", waits_for="warp", needs=features.VOTES)
    MATCH = Spec(Cost.SHUFFLE, 2, Vote, True, "lane", waits_for="warp", uses_banks=True, needs=features.MATCHES)
    REDUCE = Spec(Cost.SHUFFLE, 2, Atomic, True, "warp", waits_for="warp", needs=features.WARP_REDUCTIONS)
    ACTIVE_MASK = Spec(Cost.CALL, 0, effect=True, varies_by="warp")

    # Tensor cores. The operands of an MMA are the registers of A, then B, then C.
    MMA = Spec(Cost.TENSOR, None, Product, varies_by="lane")
    REARRANGE = Spec(Cost.FREE, None, Rearrangement, varies_by="lane")

    # Launches from device code. DEVICE_CALL(request, arguments) is served by `executor/children.py`.
    DEVICE_CALL = Spec(Cost.CALL, 2, effect=True, varies_by="lane", orders_blocks=True, needs=features.DEVICE_LAUNCHES)
    CHILD_BARRIER = Spec(Cost.CALL, 0, effect=True, waits_for="children", needs=features.DEVICE_LAUNCHES)

    # What a kernel tells the world
    PRINT = Spec(Cost.CALL, 2, effect=True, varies_by="lane", orders_blocks=True, needs=features.PRINTF)
    SLEEP = Spec(Cost.CALL, 1, effect=True)
    TRAP = Spec(Cost.CALL, None, effect=True)
    ASSERT_FAILED = Spec(Cost.CALL, 4, effect=True)
    OUT_OF_BOUNDS = Spec(Cost.CALL, 4, effect=True)
    ASSIGNMENT = Spec(Cost.CALL, 1, SourceVariable, effect=True)


ACCESSES = (Op.LOAD, Op.STORE, Op.ATOMIC)
MATRIX_LANES = {Modifier.ONE_MATRIX: 0xFF, Modifier.TWO_MATRICES: 0xFFFF, Modifier.FOUR_MATRICES: 0xFFFFFFFF}
CLOCKS = (Op.CLOCK, Op.GLOBAL_TIMER)
DIVISIONS = (Op.SDIV, Op.UDIV, Op.SREM, Op.UREM)
TERMINATORS = (Op.BR, Op.RET)
