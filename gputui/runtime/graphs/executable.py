"""An instantiated graph. Its branches become streams of its own, and the edges between those events."""

from collections.abc import Iterator

from gputui.runtime.graphs.graph import Graph, Node
from gputui.runtime.runtime import Runtime
from gputui.runtime.timeline import Event, Stream
from gputui.runtime.work import HostCall, Launch, Record, Wait, Work

MOST_BRANCHES = 32


class Executable:
    def __init__(self, runtime: Runtime, graph: Graph) -> None:
        self.graph = graph.copy()
        self.twins = dict(zip(graph.nodes, self.graph.nodes, strict=True))
        """Its own node for each of the graph's."""
        self._runtime = runtime
        self._branches: list[Stream] = []
        self._is_uploaded = False
        for node in self.graph.in_order():
            runtime.clock.spend(runtime.device.host.instantiate)
            if isinstance(node.work, Launch):
                runtime.load_kernel(node.work.kernel)

    def upload(self) -> None:
        if not self._is_uploaded:
            self._is_uploaded = True
            self._runtime.clock.spend(self._runtime.device.host.graph_upload * len(self.graph.nodes))

    def launch(self, stream: Stream) -> Iterator[HostCall]:
        """The front end must call each host function before it asks for the next."""
        runtime = self._runtime
        if runtime.captures.take(stream, self.graph.copy(), runtime.host.place):
            return
        self.upload()
        runtime.clock.spend(runtime.device.host.graph_launch)
        yield from self._run(self.graph, stream)

    def _run(self, graph: Graph, stream: Stream) -> Iterator[HostCall]:
        order, submit = graph.in_order(), self._runtime.submit_node
        branches = _branches_of(order)
        if (count := max(branches.values(), default=0)) > len(self._branches):
            self._branches += [self._runtime.create_stream(blocking=False) for _ in range(count - len(self._branches))]
        streams = [stream, *self._branches[:count]]
        ends = {each: Event() for node in order for each in node.after if branches[each] != branches[node]}
        for other in streams[1:]:
            self._join(other, stream)
        for node in order:
            own = streams[branches[node]]
            for earlier in node.after:
                if branches[earlier] != branches[node]:
                    submit(own, Wait(ends[earlier]))
            if isinstance(node.work, Graph):
                yield from self._run(node.work, own)
            elif node.work is not None:
                self._submit(own, node.work, node)
                yield from [node.work] if isinstance(node.work, HostCall) else ()
            if node in ends:
                submit(own, Record(ends[node]))
        for other in streams[1:]:
            self._join(stream, other)

    def _submit(self, stream: Stream, work: Work, node: Node) -> None:
        host = self._runtime.host
        with host.as_during((node.place, *host.current_call[1:])):
            self._runtime.submit_node(stream, work)

    def _join(self, waiter: Stream, awaited: Stream) -> None:
        if waiter is not awaited:
            self._runtime.submit_node(awaited, Record(event := Event()))
            self._runtime.submit_node(waiter, Wait(event))


def _branches_of(order: list[Node]) -> dict[Node, int]:
    """A node continues the branch of one that it follows, unless another has done so."""
    branches: dict[Node, int] = {}
    tips: set[Node] = set()
    opened = 0
    for node in order:
        if earlier := next((each for each in node.after if each in tips), None):
            tips.remove(earlier)
            branches[node] = branches[earlier]
        else:
            branches[node], opened = opened % MOST_BRANCHES, opened + 1
        tips.add(node)
    return branches
