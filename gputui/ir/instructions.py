"""Reads one LLVM instruction into scalar ones."""

import re
from collections.abc import Callable, Container
from functools import reduce
from operator import or_
from typing import Any

from gputui.ir.code import Register, Symbol, Unsupported, Value, Variable, as_integer, bits_of, integer
from gputui.ir.intrinsics import HINTS, INTRINSICS, LACKING, without_suffixes
from gputui.ir.layout import Array, Struct, Type, leaf_range, leaves, size_of
from gputui.ir.operations import Atomic, Modifier, Op, Predicate, SourceVariable
from gputui.ir.scalarise import Builder
from gputui.ir.syntax import Cursor, name_of, registers, zero

ALIGN = re.compile(r"align (\d+)")
LATER_PIECE_OF_A_COPY = re.compile(r"(copyload = load i\d+,|@llvm\.memcpy).*\.sroa_idx")
BLOCK_SCOPE = 'syncscope("block")'
CACHE_HINTS = {"!invariant.load": Modifier.READ_ONLY, "!nontemporal": Modifier.PAST_L1}
MODIFIERS = {
    "contract": Modifier.CONTRACT,
    "afn": Modifier.APPROXIMATE,
    "arcp": Modifier.APPROXIMATE,
    "fast": Modifier.CONTRACT | Modifier.APPROXIMATE,
    "disjoint": Modifier.DISJOINT,
    "nsw": Modifier.NO_SIGNED_WRAP,
    "volatile": Modifier.VOLATILE,
    "atomic": Modifier.VOLATILE,
}


class InstructionReader:
    """Each `_read_*` method takes the rest of its line from `_cursor` and adds to `builder`."""

    def __init__(
        self, named_type: Callable[[str], Type], functions: Container[str], local_variables: dict[str, Variable] | None
    ) -> None:
        """Local arrays go into `local_variables`, or on the stack if it is None."""
        self.builder = Builder()
        self._named_type = named_type
        self._functions = functions
        self._locals = local_variables

    def read(self, line: str) -> None:
        self._line, self._cursor = line, Cursor(line, self._named_type)
        self._name = ""
        if self._cursor.peek(1) == "=":
            self._name, _ = name_of(self._cursor.take()), self._cursor.take()
        while (op := self._cursor.take()) in ("tail", "notail", "musttail"):
            pass
        self._op = op
        if op not in READERS:
            raise Unsupported(f"the LLVM instruction `{op}`")
        self.builder.may_be_padding = bool(LATER_PIECE_OF_A_COPY.search(line))
        READERS[op](self)

    def local_array(self, name: str, size: int, align: int) -> Value:
        if self._locals is None:
            return self.builder.compute(Op.STACK, "i64", integer(size))
        self._locals[f"%{name}"] = Variable(name, "local", size, align)
        return Symbol("i64", f"%{name}")

    def _modifiers(self) -> Modifier:
        words = self._cursor.words()
        self._last_word = words[-1] if words else ""
        return reduce(or_, (MODIFIERS[word] for word in words if word in MODIFIERS), Modifier.NONE)

    def _results(self, type_: Type) -> tuple[Register, ...]:
        return registers(self._name, type_)

    def _align(self) -> int:
        return min(map(int, ALIGN.findall(self._line)), default=1)

    def _next_operand(self) -> tuple[Value, ...]:
        self._cursor.expect(",")
        return self._cursor.operand()

    def _read_arithmetic(self) -> None:
        modifiers, type_ = self._modifiers(), self._cursor.type()
        columns = [self._cursor.value(type_)]
        if self._op not in ("fneg", "freeze"):
            self._cursor.expect(",")
            columns.append(self._cursor.value(type_))
        op, predicate = Op.COPY if self._op == "freeze" else Op[self._op.upper()], None
        if self._op in ("icmp", "fcmp"):
            predicate = Predicate(self._last_word)
            type_ = Array("i1", type_.length) if isinstance(type_, Array) else "i1"
        for result, *operands in zip(self._results(type_), *columns, strict=True):
            self.builder.add(op, [result], operands, predicate).modifiers = modifiers

    def _read_cast(self) -> None:
        self._modifiers()
        values = self._cursor.operand()
        self._cursor.expect("to")
        results = self._results(self._cursor.type())
        if self._op == "bitcast":
            self.builder.copy(results, self.builder.reinterpret(values, [result.type for result in results]))
        elif self._op in ("ptrtoint", "inttoptr", "addrspacecast", "ptrtoaddr"):
            self.builder.copy(results, [self.builder.resize(value, results[0].type) for value in values])
        else:
            for result, value in zip(results, values, strict=True):
                self.builder.add(Op[self._op.upper()], [result], [value])

    def _read_select(self) -> None:
        self._modifiers()
        conditions = self._cursor.operand()
        self._cursor.expect(",")
        type_ = self._cursor.type()
        chosen, otherwise = self._cursor.value(type_), self._next_operand()
        for index, result in enumerate(self._results(type_)):
            self.builder.add(
                Op.SELECT, [result], [conditions[index % len(conditions)], chosen[index], otherwise[index]]
            )

    def _read_phi(self) -> None:
        self._modifiers()
        cursor, type_ = self._cursor, self._cursor.type()
        incoming = {}
        while cursor.accept("["):
            values, _, label, _ = cursor.value(type_), cursor.take(), name_of(cursor.take()), cursor.take()
            incoming[label] = values
            cursor.accept(",")
        for result, *operands in zip(self._results(type_), *incoming.values(), strict=True):
            self.builder.add(Op.PHI, [result], operands).labels = tuple(incoming)

    def _read_member(self) -> None:
        """`extractvalue`, `insertvalue` and their twins for vectors."""
        cursor, type_ = self._cursor, self._cursor.type()
        values = list(cursor.value(type_))
        inserted = self._next_operand() if self._op.startswith("insert") else None
        path = []
        while cursor.accept(",") and not cursor.peek().startswith("!"):
            index = int(cursor.take()) if self._op.endswith("value") else as_integer(cursor.scalar())
            if index is None:
                raise Unsupported("a variable index into a vector type")
            # Past a vector's end LLVM allows any result.
            path.append(index % type_.length if isinstance(type_, Array) and type_.is_vector else index)
        span = leaf_range(type_, path)
        if inserted is not None:
            values[span] = inserted
            self.builder.copy(self._results(type_), values)
            return
        for index in path:
            type_ = type_.fields[index] if isinstance(type_, Struct) else getattr(type_, "element", type_)
        self.builder.copy(self._results(type_), values[span])

    def _read_shuffle(self) -> None:
        values = self._cursor.operand() + self._next_operand()
        picked = [values[as_integer(index) or 0] for index in self._next_operand()]
        self.builder.copy(self._results(Array(picked[0].type, len(picked))), picked)

    def _read_address(self) -> None:
        address, terms, constant = self._cursor.address_terms()
        for index, scale in terms:
            address = self.builder.compute(Op.INDEX, "i64", address, index, integer(scale))
        self.builder.copy(self._results("i64"), [self.builder.offset(address, constant)])

    def _read_alloca(self) -> None:
        self._modifiers()
        size = size_of(self._cursor.type())
        count: int | None = 1
        if self._cursor.accept(",") and self._cursor.peek() != "align":
            count = as_integer(self._cursor.scalar())
        if count is None:
            raise Unsupported("a local array whose size is not a constant")
        self.builder.copy(self._results("i64"), [self.local_array(self._name, size * count, self._align())])

    def _access_modifiers(self) -> Modifier:
        return reduce(or_, (each for hint, each in CACHE_HINTS.items() if hint in self._line), self._modifiers())

    def _read_load(self) -> None:
        modifiers, type_ = self._access_modifiers(), self._cursor.type()
        (address,) = self._next_operand()
        values = [
            self.builder.load(scalar, address, offset, self._align(), modifiers) for offset, scalar in leaves(type_)
        ]
        self.builder.copy(self._results(type_), values)

    def _read_store(self) -> None:
        modifiers, type_ = self._access_modifiers(), self._cursor.type()
        values, (address,) = self._cursor.value(type_), self._next_operand()
        for (offset, _), value in zip(leaves(type_), values, strict=True):
            self.builder.store(value, address, offset, self._align(), modifiers)

    def _read_atomic(self) -> None:
        self._modifiers()
        operands = [self._cursor.scalar(), *self._next_operand()]
        type_: Type = operands[1].type
        if len(operands) > 2:
            raise Unsupported("an atomic on a vector type")
        if self._op == "cmpxchg":
            operands += self._next_operand()
            type_ = Struct((type_, "i1"))
        old, *swapped = self._results(type_)
        operation = Atomic.CAS if swapped else Atomic.__members__.get(self._last_word.upper())
        if operation is None or bits_of(old.type) > 64:
            raise Unsupported(f"the atomic operation `{operation or self._last_word}` on {old.type}")
        self.builder.atomic(operation, old, operands, in_block=BLOCK_SCOPE in self._line)
        if swapped:
            self.builder.add(Op.ICMP, swapped, [old, operands[1]], Predicate.EQ)

    def _read_fence(self) -> None:
        self.builder.add(Op.BLOCK_FENCE if BLOCK_SCOPE in self._line else Op.FENCE, [], [])

    def _read_branch(self) -> None:
        operands = [] if self._cursor.peek() == "label" else [self._cursor.scalar()]
        labels = tuple(name_of(label) for label in re.findall(r'label (%"[^"]*"|%[-\w.$]+)', self._line))
        self.builder.add(Op.BR, [], operands).labels = labels

    def _read_return(self) -> None:
        self.builder.add(
            Op.RET, [], () if self._op == "unreachable" or self._cursor.accept("void") else self._cursor.operand()
        )

    def _read_call(self) -> None:
        cursor = self._cursor
        modifiers, type_ = self._modifiers(), cursor.type()
        if cursor.peek() == "(":
            cursor.skip()
        if cursor.peek() == "asm":
            raise Unsupported("inline PTX")
        (target,) = cursor.value("i64")
        results = self._results(type_)
        if not isinstance(target, Symbol) or target.name in self._functions:
            self.builder.add(Op.CALL, results, [target, *(value for values in self._arguments() for value in values)])
        elif (name := without_suffixes(target.name)) in HINTS:
            self.builder.copy(results, [zero(result.type) for result in results])
        elif target.name.startswith(LACKING):
            raise Unsupported(target.name.removeprefix(LACKING))
        elif name is None:
            raise Unsupported(f"calling `{target.name}` from a kernel")
        else:
            self._add_intrinsic(name, target.name, results, modifiers)

    def _arguments(self) -> list[tuple[Value, ...]]:
        self._cursor.expect("(")
        return [self._cursor.operand() for _ in self._cursor.items(")")]

    def _add_intrinsic(self, name: str, callee: str, results: tuple[Register, ...], modifiers: Modifier) -> None:
        (op, variant, own_modifiers), arguments = INTRINSICS[name], self._arguments()
        if any(len(values) != 1 for values in arguments):
            raise Unsupported(f"`{name}` on a vector type")
        operands = [value for (value,) in arguments]
        if op in (Op.MEMMOVE, Op.MEMSET):
            is_aligned = len(ALIGN.findall(self._line)) >= (1 if op is Op.MEMSET else 2)
            self.builder.move_bytes(
                operands[0], operands[1], operands[2], self._align() if is_aligned else 1, own_modifiers
            )
            return
        if op in (Op.LOAD, Op.STORE):
            access = self.builder.add(op, results, operands)
            access.modifiers, access.align = own_modifiers, 4 * len(results or operands[1:])
            return
        if op is Op.ATOMIC and isinstance(variant, Atomic):
            self.builder.atomic(variant, results[0], operands, in_block=True)
            return
        if op is Op.ASSIGNMENT:
            suffixes: Any = callee.removeprefix(f"{name}.").split(".", 2)
            variant = SourceVariable(name=suffixes[2], kind=suffixes[0])
        self.builder.add(op, results, operands[: op.spec.operands], variant).modifiers = modifiers


READERS: dict[str, Callable[[InstructionReader], None]] = {
    op: reader
    for ops, reader in {
        "add sub mul udiv sdiv urem srem shl lshr ashr and or xor icmp freeze": InstructionReader._read_arithmetic,
        "fadd fsub fmul fdiv frem fneg fcmp": InstructionReader._read_arithmetic,
        "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp": InstructionReader._read_cast,
        "bitcast ptrtoint ptrtoaddr inttoptr addrspacecast": InstructionReader._read_cast,
        "extractvalue insertvalue extractelement insertelement": InstructionReader._read_member,
        "shufflevector": InstructionReader._read_shuffle,
        "select": InstructionReader._read_select,
        "phi": InstructionReader._read_phi,
        "getelementptr": InstructionReader._read_address,
        "alloca": InstructionReader._read_alloca,
        "load": InstructionReader._read_load,
        "store": InstructionReader._read_store,
        "atomicrmw cmpxchg": InstructionReader._read_atomic,
        "fence": InstructionReader._read_fence,
        "br": InstructionReader._read_branch,
        "ret unreachable": InstructionReader._read_return,
        "call": InstructionReader._read_call,
    }.items()
    for op in ops.split()
}
