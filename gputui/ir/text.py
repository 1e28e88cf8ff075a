"""A module's text, split once into its functions, variables, types and metadata, and sliced for each kernel."""

import re
from typing import NamedTuple

from gputui.ir.syntax import name_of

NAME = r'(?:"[^"]*"|[-\w.$]+)'
ENTITY = re.compile(
    rf"^define (?P<header>[^@\n]*(?P<function>@{NAME}).*)(?<!}})\n(?P<body>(?:.*\n)*?)}}$"
    rf"|^(?P<name>@{NAME}|!\d+) = (?P<rest>.*)$",
    re.MULTILINE,
)
NAMED_TYPE = re.compile(rf"^(%{NAME}) = type (.*)$", re.MULTILINE)
REFERENCE = re.compile(rf'(@{NAME}|!\d+)|"[^"]*"')
CALLEE = re.compile(rf"(@{NAME})\(")
CALL_THROUGH_POINTER = re.compile(r"\bcall [^@\n]*%[-\w.$]+\(")
INSTRUCTION = re.compile(r"^ +[%a-z]", re.MULTILINE)


class Definition(NamedTuple):
    header: str
    body: str


class ModuleText:
    def __init__(self, text: str) -> None:
        self._text = text
        self._entities = {name_of(each["function"] or each["name"]): each for each in ENTITY.finditer(text)}
        entities = self._entities.items()
        self.functions = {name: Definition(each["header"], each["body"]) for name, each in entities if each["header"]}
        self.variables = {name: each["rest"] for name, each in entities if each[0].startswith("@")}
        self.nodes = {name: each["rest"] for name, each in entities if each[0].startswith("!")}
        edges = [0, *(edge for each in self._entities.values() for edge in each.span()), len(text)]
        self._common = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        """What every slice keeps: types, declarations and attributes."""
        self.types: dict[str, str] = dict(NAMED_TYPE.findall(self._common))

    def slice(self, kernel: str) -> str:
        """The module without what the kernel cannot reach, so that LLVM need not parse that."""
        kept, unvisited = set(), [kernel, *_references(self._common)]
        while unvisited:
            if (name := unvisited.pop()) in self._entities and name not in kept:
                kept.add(name)
                unvisited += _references(self._entities[name][0])
        text = "\n".join([self._common, *(each[0] for name, each in self._entities.items() if name in kept), ""])
        return self._text if CALL_THROUGH_POINTER.search(text) else text  # Another kernel may have made the pointer.

    def inlined_size(self, kernel: str) -> int:
        """How many instructions it would have with everything inlined. A recursive call stays a call."""
        callees: dict[str, list[str]] = {}
        sizes: dict[str, int] = {}
        pending = [kernel] if kernel in self.functions else []
        while pending:  # Depth first, without Python's own limit on recursion.
            name = pending[-1]
            body = self.functions[name].body
            if name not in callees:
                callees[name] = [callee for callee in map(name_of, CALLEE.findall(body)) if callee in self.functions]
                pending += [callee for callee in dict.fromkeys(callees[name]) if callee not in callees]
            elif pending.pop() not in sizes:
                sizes[name] = len(INSTRUCTION.findall(body)) + sum(sizes.get(each, 0) for each in callees[name])
        return sizes.get(kernel, 0)


def _references(text: str) -> list[str]:
    return [name_of(token) for token in set(REFERENCE.findall(text)) if token]
