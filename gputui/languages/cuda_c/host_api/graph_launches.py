"""Instantiating a graph, launching it, and updating it."""

from ctypes import c_int, c_uint64
from graphlib import CycleError

from gputui.kinds import Kind
from gputui.languages.cuda_c.host_api.binding import Address, Out, Size, api, shim_request
from gputui.languages.cuda_c.host_api.copies import cudaMemcpyAsync
from gputui.languages.cuda_c.host_api.declarations import c_type
from gputui.languages.cuda_c.host_api.errors import INVALID_VALUE, failure
from gputui.languages.cuda_c.host_api.graphs import change, launch_at, work_of
from gputui.languages.cuda_c.host_api.session import Session
from gputui.runtime.graphs.executable import Executable
from gputui.runtime.graphs.graph import Graph, Node
from gputui.runtime.observer import Observed
from gputui.runtime.timeline import Stream
from gputui.runtime.work import HostCall

UPDATED, TOPOLOGY_CHANGED, TYPE_CHANGED = 0, 2, 3


@api
def cudaGraphInstantiate(session: Session, made: Out[c_uint64], graph: Address) -> None:
    try:
        made.set(session.handle_of(Executable(session.runtime, session.find(graph, Graph))))
    except CycleError:
        raise failure(INVALID_VALUE, "the graph's edges form a circle", "Remove one.", Kind.BAD_CAPTURE) from None


@api
def cudaGraphUpload(session: Session, executable: Address, stream: Stream) -> None:
    session.find(executable, Executable).upload()


@api
def cudaGraphExecDestroy(session: Session, executable: Address) -> None:
    session.destroy(session.find(executable, Executable))


@api
def cudaGraphLaunch(session: Session, executable: Address, stream: Stream, due: Address) -> None:
    session.running_graphs[session.thread] = session.find(executable, Executable).launch(stream)
    resume_graph(session, due)


@shim_request
def resume_graph(session: Session, due: Address) -> None:
    """Runs it as far as its next host function, and leaves that at `due`."""
    call = HostCall()
    with session.runtime.clock, Observed(session.runtime.observers), session.faults_deferred():
        call = call if session.fault else next(session.running_graphs[session.thread], call)
    session.store(due, c_type("cudaHostNodeParams")(*call))


@api
def cudaGraphExecUpdate(session: Session, handle: Address, source: Address, result: Out[c_int]) -> None:
    old, new = session.find(handle, Executable).graph, session.find(source, Graph)
    pairs = list(zip(old.nodes, new.nodes, strict=False))
    has_same_types = all(type(one.work) is type(other.work) for one, other in pairs)
    result.set(
        outcome := TOPOLOGY_CHANGED if _edges(old) != _edges(new) else UPDATED if has_same_types else TYPE_CHANGED
    )
    if outcome != UPDATED:
        raise failure("cudaErrorGraphExecUpdateFailure", "the new graph has other nodes or edges")
    for node, newer in pairs:
        node.work, node.place, node.kept_alive = newer.work, newer.place, newer.kept_alive


@api
def cudaGraphExecKernelNodeSetParams(session: Session, executable: Address, node: Address, launch: Address) -> None:
    change(_twin(session, executable, node), launch_at(session, launch))


@api
def cudaGraphExecMemcpyNodeSetParams1D(
    session: Session, executable: Address, node: Address, to: Address, source: Address, size: Size, kind: int
) -> None:
    change(twin := _twin(session, executable, node), work_of(session, cudaMemcpyAsync, to, source, size, kind))
    twin.kept_alive = session.runtime.memory.allocations()


def _twin(session: Session, executable: int, node: int) -> Node:
    if not (twin := session.find(executable, Executable).twins.get(session.find(node, Node))):
        raise failure(INVALID_VALUE, "the node was not in the graph when it was instantiated")
    return twin


def _edges(graph: Graph) -> list[set[int]]:
    numbers = {node: number for number, node in enumerate(graph.nodes)}
    return [{numbers[each] for each in node.after} for node in graph.nodes]
