"""A graph is stored work, with the order that it must keep."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from graphlib import TopologicalSorter

from gputui import limits
from gputui.kinds import Kind
from gputui.problem import Place, Problem, Refusal
from gputui.runtime.work import Work


@dataclass(eq=False)
class Node:
    work: "Work | Graph | None"
    """None for an empty node, which only joins others."""
    after: list["Node"]
    place: Place | None
    kept_alive: object = None
    """The memory behind its views, which the program may free before it launches the graph."""


@dataclass(eq=False)
class Graph:
    nodes: list[Node] = field(default_factory=list)

    def add(self, work: "Work | Graph | None", after: Iterable[Node], place: Place | None) -> Node:
        if len(self.nodes) >= limits.GRAPH_NODES:
            message = f"This graph has more than {limits.GRAPH_NODES:,} nodes, which is the most that gputui takes."
            advice = "Put one round of the loop in the graph, and launch that many times."
            raise Refusal(Problem(Kind.TOO_LARGE, message, advice, (place,) if place else ()))
        self.nodes.append(node := Node(work, list(after), place))
        return node

    def in_order(self) -> list[Node]:
        """Raises `CycleError`."""
        seen: set[Node] = set()
        for node in self.nodes:
            if not seen.issuperset(node.after):
                return list(TopologicalSorter({each: each.after for each in self.nodes}).static_order())
            seen.add(node)
        return self.nodes

    def copy(self) -> "Graph":
        twins = {node: Node(node.work, [], node.place, node.kept_alive) for node in self.nodes}
        for node, twin in twins.items():
            twin.after = [twins[each] for each in node.after]
        return Graph(list(twins.values()))
