"""Making graphs, by capture or a node at a time, and asking about them."""

import ctypes
import os
from collections.abc import Callable, Sequence
from ctypes import c_int, c_size_t, c_uint64
from pathlib import Path

import numpy as np

from gputui.executor.kernel import LaunchConfig
from gputui.languages.cuda_c.host_api import copies
from gputui.languages.cuda_c.host_api.binding import Address, Out, Size, api
from gputui.languages.cuda_c.host_api.errors import INVALID_VALUE, failure
from gputui.languages.cuda_c.host_api.launches import packed_parameters
from gputui.languages.cuda_c.host_api.session import Session
from gputui.languages.cuda_c.host_api.streams import host_call
from gputui.runtime.graphs.graph import Graph, Node
from gputui.runtime.launch_limits import check_launch
from gputui.runtime.timeline import Event, Stream
from gputui.runtime.work import Copy, HostCall, Launch, Memset, Record, Routine, StreamOrdered, Wait, Work

RELAXED = 2
NODE_TYPES = {Launch: 0, Routine: 0, Copy: 1, Memset: 2, HostCall: 3, Graph: 4, Wait: 6, Record: 7, StreamOrdered: 10}
EMPTY = 5
Handle = Out[c_uint64]


@api
def cudaStreamBeginCapture(session: Session, stream: Stream, mode: int) -> None:
    session.runtime.captures.begin(stream, is_strict=mode != RELAXED)


@api
def cudaStreamEndCapture(session: Session, stream: Stream, graph: Handle) -> None:
    graph.set(0)
    graph.set(session.handle_of(session.runtime.captures.end(stream)))


@api
def cudaStreamIsCapturing(session: Session, stream: Stream, status: Out[c_int]) -> None:
    capture = session.runtime.captures.by_stream.get(stream)
    status.set(1 + capture.is_spoilt if capture else 0)


@api
def cudaGraphCreate(session: Session, graph: Handle) -> None:
    graph.set(session.handle_of(Graph()))


@api
def cudaGraphClone(session: Session, clone: Handle, graph: Address) -> None:
    clone.set(session.handle_of(session.find(graph, Graph).copy()))


@api
def cudaGraphDestroy(session: Session, handle: Address) -> None:
    for each in (graph := session.find(handle, Graph), *graph.nodes):
        session.destroy(each)


@api
def cudaGraphAddKernelNode(
    session: Session, node: Handle, graph: Address, after: Address, count: Size, launch: Address
) -> None:
    _add(session, node, graph, after, count, launch_at(session, launch))


@api
def cudaGraphKernelNodeSetParams(session: Session, node: Address, launch: Address) -> None:
    change(session.find(node, Node), launch_at(session, launch))


@api
def cudaGraphAddMemcpyNode(
    session: Session, node: Handle, graph: Address, after: Address, count: Size, copy: Address
) -> None:
    _add(session, node, graph, after, count, work_of(session, copies.cudaMemcpy3DAsync, copy))


@api
def cudaGraphAddMemcpyNode1D(
    session: Session,
    node: Handle,
    graph: Address,
    after: Address,
    count: Size,
    to: Address,
    source: Address,
    size: Size,
    kind: int,
) -> None:
    _add(session, node, graph, after, count, work_of(session, copies.cudaMemcpyAsync, to, source, size, kind))


@api
def cudaGraphAddMemsetNode(
    session: Session, node: Handle, graph: Address, after: Address, count: Size, how: Address
) -> None:
    fill = session.load(how, "cudaMemsetParams")
    if fill.elementSize not in (1, 2, 4):
        raise failure(INVALID_VALUE, "an element has 1, 2 or 4 bytes")
    width = fill.width * fill.elementSize
    pitch = fill.pitch if fill.height > 1 else width
    work = work_of(session, copies.cudaMemset2DAsync, fill.dst, pitch, fill.value, width, fill.height)
    if isinstance(work, Memset):
        work = work._replace(target=work.target.view(np.dtype(f"u{fill.elementSize}")))
    _add(session, node, graph, after, count, work)


@api
def cudaGraphAddHostNode(
    session: Session, node: Handle, graph: Address, after: Address, count: Size, how: Address
) -> None:
    call = session.load(how, "cudaHostNodeParams")
    _add(session, node, graph, after, count, host_call(call.fn, call.userData))


@api
def cudaGraphAddChildGraphNode(
    session: Session, node: Handle, graph: Address, after: Address, count: Size, child: Address
) -> None:
    _add(session, node, graph, after, count, session.find(child, Graph).copy())


@api
def cudaGraphAddEventRecordNode(
    session: Session, node: Handle, graph: Address, after: Address, count: Size, event: Event
) -> None:
    _add(session, node, graph, after, count, Record(event))


@api
def cudaGraphAddEventWaitNode(
    session: Session, node: Handle, graph: Address, after: Address, count: Size, event: Event
) -> None:
    _add(session, node, graph, after, count, Wait(event))


@api
def cudaGraphAddEmptyNode(session: Session, node: Handle, graph: Address, after: Address, count: Size) -> None:
    _add(session, node, graph, after, count, None)


@api
def cudaGraphAddDependencies(session: Session, graph: Address, firsts: Address, seconds: Address, count: Size) -> None:
    for first, second in zip(*(_nodes(session, graph, each, count) for each in (firsts, seconds)), strict=True):
        if first is second or first in second.after:
            raise failure(INVALID_VALUE, "the edge is there already, or leads from a node to itself")
        second.after.append(first)


@api
def cudaGraphGetNodes(session: Session, graph: Address, nodes: Address, count: Address) -> None:
    _list(session, count, {nodes: session.find(graph, Graph).nodes})


@api
def cudaGraphGetRootNodes(session: Session, graph: Address, nodes: Address, count: Address) -> None:
    _list(session, count, {nodes: [node for node in session.find(graph, Graph).nodes if not node.after]})


@api
def cudaGraphGetEdges(session: Session, graph: Address, firsts: Address, seconds: Address, count: Address) -> None:
    edges = [(first, node) for node in session.find(graph, Graph).nodes for first in node.after]
    _list(session, count, {firsts: [edge[0] for edge in edges], seconds: [edge[1] for edge in edges]})


@api
def cudaGraphNodeGetType(session: Session, handle: Address, kind: Out[c_int]) -> None:
    work = session.find(handle, Node).work
    kind.set(NODE_TYPES.get(type(work), EMPTY) + (isinstance(work, StreamOrdered) and work.frees))


@api
def cudaGraphDebugDotPrint(session: Session, graph: Address, path: Address) -> None:
    numbers = {node: number for number, node in enumerate(session.find(graph, Graph).nodes)}
    lines = [f'{number} [label="{_label(node)}"];' for node, number in numbers.items()]
    lines += [f"{numbers[first]} -> {number};" for node, number in numbers.items() for first in node.after]
    try:
        Path(os.fsdecode(ctypes.string_at(path))).write_text("\n".join(["digraph {", *lines, "}\n"]), "utf-8")
    except OSError as error:
        raise failure("cudaErrorOperatingSystem", str(error)) from None


def launch_at(session: Session, address: int) -> Launch:
    how = session.load(address, "cudaKernelNodeParams")
    kernel = session.symbols.kernel(how.func)
    config = LaunchConfig(tuple(how.gridDim), tuple(how.blockDim), how.sharedMemBytes)
    launch = Launch(kernel, config, packed_parameters(session, kernel, how.kernelParams))
    check_launch(session.runtime.device, launch, session.runtime.host.place)
    return launch


def work_of(session: Session, call: Callable[..., object], *arguments: int) -> Work | Graph | None:
    """What an `Async` function would submit, found by capturing it."""
    captures, stream = session.runtime.captures, Stream(0, blocking=False)
    captures.begin(stream, is_strict=False)
    try:
        call(session, *arguments, stream)
    finally:
        nodes = captures.by_stream.pop(stream).graph.nodes
    return nodes[0].work if nodes else None


def change(node: Node, work: Work | Graph | None) -> None:
    if type(node.work) is not type(work):
        raise failure(INVALID_VALUE, "the node is of another type")
    node.work = work


def _add(session: Session, made: Handle, graph: int, after: int, count: int, work: Work | Graph | None) -> None:
    node = session.find(graph, Graph).add(work, _nodes(session, graph, after, count), session.runtime.host.place)
    node.kept_alive = session.runtime.memory.allocations() if isinstance(work, Copy | Memset) else None
    made.set(session.handle_of(node))


def _nodes(session: Session, graph: int, address: int, count: int) -> list[Node]:
    own = session.find(graph, Graph).nodes
    nodes = [session.find(each, Node) for each in session.load(address, c_uint64 * count)] if count else []
    if not all(node in reversed(own) for node in nodes):
        raise failure(INVALID_VALUE, "a node belongs to another graph")
    return nodes


def _list(session: Session, count: int, lists: dict[int, Sequence[Node]]) -> None:
    """Each into the array at its address. Where that is null, only the count is wanted."""
    for address, nodes in lists.items():
        room = session.load(count, c_size_t).value if address else len(nodes)
        if address and (handles := [session.handle_of(node) for node in nodes[:room]]):
            session.store(address, (c_uint64 * len(handles))(*handles))
        session.store(count, c_size_t(min(room, len(nodes))))


def _label(node: Node) -> str:
    if isinstance(node.work, Launch):
        return node.work.kernel.name
    return node.work.name if isinstance(node.work, Routine) else type(node.work).__name__ if node.work else "Empty"
