"""Stream capture: work that is submitted to a stream becomes a graph's node, and is not done."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from gputui.executor.memory import Memory
from gputui.kinds import Kind
from gputui.problem import Place, Problem
from gputui.runtime.errors import CudaError
from gputui.runtime.graphs.graph import Graph, Node
from gputui.runtime.timeline import Awaited, Event, Stream
from gputui.runtime.work import Copy, Memset, Record, Wait, Work

NOTHING_RUNS = "Captured work only runs when its graph is launched. Move this out of the capture."


@dataclass(eq=False)
class Capture:
    origin: Stream
    is_strict: bool
    """Calls that might wait for the device, such as `cudaMalloc`, are errors while it lasts."""
    graph: Graph = field(default_factory=Graph)
    latest: dict[Stream, list[Node]] = field(default_factory=dict)
    """What the next work in each of its streams must follow."""
    is_spoilt: bool = False


class Captures:
    def __init__(self, memory: Memory) -> None:
        self.by_stream: dict[Stream, Capture] = {}
        self._events: WeakKeyDictionary[Event, tuple[Capture, list[Node]]] = WeakKeyDictionary()
        self._memory = memory

    def begin(self, stream: Stream, is_strict: bool) -> None:
        if stream.is_default:
            advice = "Create a stream, and launch the work into it."
            raise _error("StreamCaptureUnsupported", "the default stream cannot be captured", advice)
        if stream in self.by_stream:
            raise _error("IllegalState", "the stream is being captured already", "End that capture first.")
        self.by_stream[stream] = Capture(stream, is_strict, latest={stream: []})

    def end(self, stream: Stream) -> Graph:
        if (capture := self.by_stream.get(stream)) is None:
            raise _error("IllegalState", "the stream is not being captured", "Call cudaStreamBeginCapture first.")
        if stream is not capture.origin:
            capture.is_spoilt = True
            raise _error("StreamCaptureUnmatched", "the capture began in another stream", "End it in that one.")
        for each in capture.latest:
            del self.by_stream[each]
        self._events = WeakKeyDictionary({key: each for key, each in self._events.items() if each[0] is not capture})
        _check_whole(capture)
        if len(_ancestors(capture.latest[stream])) < len(capture.graph.nodes):
            advice = "Record an event in each other stream, and make the first stream wait for it."
            raise _error("StreamCaptureUnjoined", "another stream joined the capture, and never came back", advice)
        return capture.graph

    def take(self, stream: Stream, work: Work | Graph, place: Place | None) -> bool:
        """Whether the work has been captured."""
        source = self._events.get(work.event) if isinstance(work, Wait) else None
        if stream.is_default:
            self._refuse_default_stream(stream)
        if (capture := self.by_stream.get(stream) or (source[0] if source else None)) is None:
            if isinstance(work, Record):
                self._events.pop(work.event, None)
            return False
        _check_whole(capture)
        self.by_stream[stream], latest = capture, capture.latest.setdefault(stream, [])
        if isinstance(work, Record):
            self._events[work.event] = capture, latest
        elif isinstance(work, Wait):
            capture.latest[stream] = list(dict.fromkeys(latest + (source[1] if source else [])))
        else:
            capture.latest[stream] = [node := capture.graph.add(work, latest, place)]
            node.kept_alive = self._memory.allocations() if isinstance(work, Copy | Memset) else None
        return True

    def refuse_wait(self, what: Awaited) -> None:
        if isinstance(what, Event):
            if what in self._events:
                self._events[what][0].is_spoilt = True
                raise _error("CapturedEvent", "the event was recorded during a capture", NOTHING_RUNS)
        elif isinstance(what, Stream) and what.is_default:
            self._refuse_default_stream(what)
        elif waited := [each for stream, each in self.by_stream.items() if what is stream or what == stream.gpu]:
            raise _spoilt(waited, "StreamCaptureUnsupported", "a stream cannot be waited for while it is captured")

    def refuse_unsafe_call(self) -> None:
        if strict := [each for each in self.by_stream.values() if each.is_strict]:
            raise _spoilt(strict, "StreamCaptureUnsupported", "it is not allowed while a stream is captured")

    def _refuse_default_stream(self, default: Stream) -> None:
        if tied := [each for stream, each in self.by_stream.items() if stream.blocking and stream.gpu == default.gpu]:
            cause, advice = "it uses the default stream during a capture", "Give it the stream that is captured."
            raise _spoilt(tied, "StreamCaptureImplicit", cause, advice)


def _ancestors(nodes: list[Node]) -> set[Node]:
    found, waiting = set(nodes), list(nodes)
    while waiting:
        waiting += (further := set(waiting.pop().after) - found)
        found |= further
    return found


def _check_whole(capture: Capture) -> None:
    if capture.is_spoilt:
        problem = Problem(Kind.API_ERROR, "an earlier error has spoilt the capture")
        raise CudaError("cudaErrorStreamCaptureInvalidated", problem)


def _spoilt(captures: list[Capture], name: str, cause: str, advice: str = NOTHING_RUNS) -> CudaError:
    for capture in captures:
        capture.is_spoilt = True
    return _error(name, cause, advice)


def _error(name: str, cause: str, advice: str) -> CudaError:
    return CudaError(f"cudaError{name}", Problem(Kind.BAD_CAPTURE, cause, advice))
