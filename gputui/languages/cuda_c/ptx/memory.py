"""Loads, stores, atomics, fences and asynchronous copies."""

from gputui.executor.memory import LOCAL_WINDOW, PARAMETER_WINDOW, SHARED_WINDOW
from gputui.languages.cuda_c.ptx.body import Body, Value, instruction, llvm_type, word
from gputui.languages.cuda_c.ptx.floats import is_float, unpacked
from gputui.languages.cuda_c.ptx.syntax import Lacking, Statement, bits_in, members, number

STRONG = ("relaxed", "acquire", "release", "mmio")
"""Such an access is atomic. In the IR it is both volatile and past the L1."""
ORDERED = ("volatile", *STRONG)
PAST_L1 = ", !nontemporal !{i32 1}"
WINDOWS = {"shared": SHARED_WINDOW, "local": LOCAL_WINDOW, "param": PARAMETER_WINDOW}
WINDOW_BITS = 40
ATOMICS = {"exch": "xchg", "inc": "uinc_wrap", "dec": "udec_wrap"} | {
    name: name for name in ("add", "and", "or", "xor")
}
EFFECT = "nounwind"


def _address(b: Body, s: Statement, index: int) -> Value:
    return b.address(s.operands[index], bool(s.has("shared")))


def _scope(s: Statement) -> str:
    return 'syncscope("block") ' if s.has("cta") else ""


@instruction("fence membar")
def _fence(b: Body, s: Statement) -> None:
    if not s.has("proxy", "mbarrier_init"):
        b.do(f"fence {_scope(s)}seq_cst")


@instruction("ld ldu")
def _load(b: Body, s: Statement) -> None:
    """A volatile `asm` that goes past the L1 is how older code polls."""
    targets, type_, start = members(s.operands[0]), llvm_type(s.type), _address(b, s, 1)
    volatile = "volatile " if s.has(*ORDERED) or (b.is_volatile and s.has("cg", "cv")) else ""
    hint = ", !invariant.load !{}" if s.has("nc") else PAST_L1 if s.has("cg", "cv", *STRONG) else ""
    whole = f"<{len(targets)} x {type_}>"
    values = b.let(whole, f"load {volatile}{whole}, {start}, align {len(targets) * bits_in(s.type) // 8}{hint}")
    for index, target in enumerate(targets):
        b.write(target, b.let(type_, f"extractelement {values}, i32 {index}"), s.type.startswith("s"))


@instruction("st")
def _store(b: Body, s: Statement) -> None:
    if s.has("async", "bulk"):
        raise Lacking
    sources = members(s.operands[1])
    values = Value(f"<{len(sources)} x {llvm_type(s.type)}>", "poison")
    for index, source in enumerate(sources):
        values = b.let(values.type, f"insertelement {values}, {b.read(source, s.type)}, i32 {index}")
    if s.has("release"):
        _fence(b, s)
    volatile, hint = "volatile " if s.has(*ORDERED) else "", PAST_L1 if s.has(*STRONG) else ""
    b.do(f"store {volatile}{values}, {_address(b, s, 0)}, align {len(sources) * bits_in(s.type) // 8}{hint}")


@instruction("atom red")
def _atomic(b: Body, s: Statement) -> None:
    target, where, *given = s.operands if s.opcode == "atom" else ("_", *s.operands)
    address, order = b.address(where, bool(s.has("shared"))), f"{_scope(s)}monotonic"
    if s.type.startswith("bf") or s.has("async", "v2", "v4", "v8"):
        raise Lacking
    if s.has("release", "acq_rel"):
        _fence(b, s)
    if s.has("cas"):
        expected, new = (b.read(each, s.type) for each in given[:2])
        pair = b.let(f"{{ {new.type}, i1 }}", f"cmpxchg {address}, {expected}, {new} {order} monotonic")
        return b.write(target, b.let(new.type, f"extractvalue {pair}, 0"))
    operation = (
        ATOMICS.get(s.has(*ATOMICS)) or "u" * s.type.startswith("u") + {"min": "min", "max": "max"}[s.has("min", "max")]
    )
    values = unpacked(b, given[0], s.type) if is_float(s.type) else [b.read(given[0], s.type)]
    operation = "f" * is_float(s.type) + operation
    olds = [
        b.let(each.type, f"atomicrmw {operation} {b.at(address, 2 * n)}, {each} {order}")
        for n, each in enumerate(values)
    ]
    if len(olds) == 2:
        olds = [b.op("or", b.convert(olds[0], "i32"), b.op("shl", b.convert(olds[1], "i32"), 16))]
    return b.write(target, olds[0])


@instruction("cvta")
def _convert_address(b: Body, s: Statement) -> None:
    """Only a shared address differs from its generic one."""
    address = b.raw(s.operands[1])
    if s.has("shared"):
        address = b.convert(address, "i32") if s.has("to") else b.shared(address)
    b.write(s.operands[0], address)


@instruction("isspacep")
def _is_in_space(b: Body, s: Statement) -> None:
    window, space = b.op("lshr", b.read(s.operands[1], "b64"), WINDOW_BITS), s.modifiers[0]
    if space == "global":
        truth = b.op("icmp ugt", b.op("sub", window, PARAMETER_WINDOW >> WINDOW_BITS), len(WINDOWS) - 1)
    else:
        truth = b.op("icmp eq", window, WINDOWS.get(space, -1) >> WINDOW_BITS)
    b.write(s.operands[0], truth)


@instruction("prefetch prefetchu applypriority discard griddepcontrol pmevent pragma")
def _hint(b: Body, s: Statement) -> None:
    """It changes no result."""


@instruction("cp")
def _copy(b: Body, s: Statement) -> None:
    if s.has("bulk"):
        return _copy_in_bulk(b, s)
    if s.has("commit_group", "wait_all"):
        b.call("gputui.async_commit", "void", attributes=EFFECT)
    if s.has("wait_group", "wait_all"):
        b.call("gputui.async_wait", "void", b.read(s.operands[0] if s.operands else "0", "b32"), attributes=EFFECT)
    if s.has("mbarrier"):  # The barrier orders the copies from here on.
        b.call("gputui.async_wait", "void", word(-1), attributes=EFFECT)
        if s.has("noinc"):
            change_barrier(b, _address(b, s, 0), word(-ARRIVAL))
    if s.has("ca", "cg"):
        _copy_words(b, s)
    return None


def _copy_words(b: Body, s: Statement) -> None:
    """A fourth operand says how many of the bytes to read. The rest are zeros."""
    size, to, source = number(s.operands[2]), b.address(s.operands[0], True), b.address(s.operands[1], False)
    if size not in (4, 8, 16):
        raise Lacking
    count = size // 4

    def store(words: list[Value]) -> None:
        b.call(f"gputui.async_store.{count}", "void", to, *words, attributes=EFFECT)

    def whole() -> None:
        store(b.call_for_many(f"gputui.async_load.{count}", ["i32"] * count, source, attributes=EFFECT))

    given = (
        b.raw(s.operands[3])
        if len(s.operands) > 3 + bool(s.has("L2") and b.raw(s.operands[-1]).bits == 64)
        else word(size)
    )
    wanted = b.select(given, word(0), size) if given.bits == 1 else b.convert(given, "i32")
    b.when(b.op("icmp uge", wanted, size), whole)
    b.when(b.op("icmp ult", wanted, size), lambda: store([word(0)] * count))
    some = b.op("icmp ult", b.op("sub", wanted, 1), size - 1)
    b.when(some, lambda: b.call("llvm.memcpy", "void", to, source, wanted, Value("i1", "false")))


def _copy_in_bulk(b: Body, s: Statement) -> None:
    if s.has("tensor", "reduce"):
        raise Lacking
    if not s.has("commit_group", "wait_group", "prefetch"):
        spaces = [each for each in s.modifiers if each in ("shared", "global")]
        ends = (b.address(operand, space == "shared") for operand, space in zip(s.operands, spaces, strict=False))
        to, source = ends
        size = b.read(s.operands[2], "b32")
        b.call("gputui.bulk_copy", "void", to, source, size, Value("i1", "false"), attributes=EFFECT)
        if s.has("mbarrier"):
            change_barrier(b, b.address(s.operands[3], True), b.op("sub", word(0), size))


ARRIVAL = 1 << 20
"""An mbarrier's first word counts the arrivals that it awaits in these, plus the bytes. Its second holds all its
arrivals likewise, plus its phase."""


def change_barrier(b: Body, barrier: Value, by: Value) -> Value:
    """Returns the phase before. The thread that leaves nothing awaited starts the next."""
    b.do('fence syncscope("block") seq_cst')
    settings = b.let("i32", f"load volatile i32, {b.at(barrier, 4)}, align 4")
    left = b.op("add", b.let("i32", f"atomicrmw add {barrier}, {by} monotonic"), by)

    def advance() -> None:
        b.let("i32", f"atomicrmw add {barrier}, {b.op('and', settings, -ARRIVAL)} monotonic")
        b.let("i32", f"atomicrmw xor {b.at(barrier, 4)}, i32 1 monotonic")

    b.when(b.op("icmp eq", left, 0), advance)
    return b.op("and", settings, 1)
