"""The host threads that run blocks. The main thread only watches, so it stays free for ctrl+c and progress."""

import ctypes
import queue
import threading
import time
from collections.abc import Callable
from typing import Any

from gputui.executor.jit import support
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

STACK_BYTES = 160 << 20
"""Widened code keeps every value on the stack, and kernels may recurse. Untouched pages cost nothing."""
FIRST_TICK_SECONDS, TICK_SECONDS = 0.02, 0.2

_jobs: queue.SimpleQueue[tuple[int, threading.Lock]] = queue.SimpleQueue()
_threads: list[threading.Thread] = []


def run(workers: list[Any], tick: Callable[[], None]) -> None:
    """Runs native `Worker`s until each has ended or stalled, and calls `tick` now and then."""
    for worker in workers:
        worker.finished = False
    unfinished = _start([ctypes.addressof(worker) for worker in workers])
    try:
        timeout = FIRST_TICK_SECONDS
        for lock in unfinished:
            while not lock.acquire(timeout=timeout):
                timeout = min(2 * timeout, TICK_SECONDS)
                tick()
    except BaseException:
        # The workers must let go of memory that the program may free next.
        for worker in workers:
            worker.halted = True
        while not all(worker.finished for worker in workers):
            time.sleep(0.001)
        raise


def _start(workers: list[int]) -> list[threading.Lock]:
    """Each lock is held until its worker has finished."""
    while len(_threads) < len(workers) and _add_thread():
        pass
    if not _threads:
        message = "This computer has too little memory left to run a kernel."
        raise Refusal(Problem(Kind.OUT_OF_MEMORY, message, "Use smaller arrays, or raise the limit on memory."))
    locks = [threading.Lock() for _ in workers]
    for worker, lock in zip(workers, locks, strict=True):
        lock.acquire()
        _jobs.put((worker, lock))
    return locks


def _add_thread() -> bool:
    """False where memory is capped. Fewer threads then do the same work, one worker after another."""
    thread = threading.Thread(target=_serve, name="gputui executor", daemon=True)
    usual = threading.stack_size(STACK_BYTES)
    try:
        thread.start()
    except RuntimeError:
        return False
    finally:
        threading.stack_size(usual)
    _threads.append(thread)
    return True


def _serve() -> None:
    run = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(support().address("gputui_run"))
    while True:
        worker, lock = _jobs.get()
        run(worker)
        lock.release()
