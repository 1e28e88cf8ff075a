"""What changes in work when there are several GPUs."""

from gputui.kinds import Kind
from gputui.problem import Problem
from gputui.runtime.errors import CudaError
from gputui.runtime.gpu import Gpu
from gputui.runtime.timeline import Stream
from gputui.runtime.work import Copy, Launch, Work


def between_peers(work: Work, stream: Stream, gpus: list[Gpu], current: int) -> Work:
    """A copy finds its route by its pointers. A kernel must be launched where its stream is."""
    if isinstance(work, Launch) and stream.gpu != current:
        message = f"{work.kernel.name} is launched on GPU {current}, into a stream that was made on GPU {stream.gpu}."
        advice = "Make that GPU current before the launch."
        raise CudaError("cudaErrorInvalidResourceHandle", Problem(Kind.WRONG_GPU, message, advice))
    if isinstance(work, Copy) and work.direction == "DtoD":
        to, source = (gpus[0].memory.holding(view.ctypes.data) for view in (work.target, work.source))
        if to and source and to.gpu != source.gpu:
            is_direct = to.gpu in gpus[source.gpu].peers or source.gpu in gpus[to.gpu].peers
            return work._replace(direction="PtoP", pinned=is_direct)
    return work
