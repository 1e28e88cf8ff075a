"""The worker's child process: `python -m gputui.worker FRONT_END PIPE PIPE PIPE`. The real GPU's is `gpu`."""

import gc
import signal
import sys

from gputui.status import FAILED
from gputui.worker.pipes import send, take_over
from gputui.worker.resource_errors import failure_problem


def main(front_end: str, *pipes: str) -> int:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Until the program starts, ctrl+c is the parent's to act on.
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    requests, events, tracebacks = (take_over(int(pipe)) for pipe in pipes)
    parent = open(events, "wb")  # noqa: SIM115 (open until the process ends)
    try:
        if front_end == "gpu":
            from gputui.worker import gpu_child

            return gpu_child.main(requests, parent)
        gc.disable()  # Loading Numba makes many objects and no garbage.
        from gputui.worker import child

        return child.main(front_end, requests, parent, tracebacks)
    except Exception as error:
        send(parent, failure_problem(error))
        return FAILED


sys.exit(main(*sys.argv[1:]))
