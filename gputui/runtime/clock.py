"""The clock that the user's program sees."""

import threading
import time
from collections.abc import Callable

EXCUSED_SHARE = 0.9


class VirtualClock:
    """The real time that host code takes, plus the modelled cost of CUDA calls, and none of the time spent simulating.

    `with clock:` stops real time from counting, and lets one host thread at a time into the runtime. It nests.
    """

    def __init__(self, host_time: bool = True) -> None:
        self._host_time = host_time
        self._lock = threading.RLock()
        self._depth = 0
        self.follow(time.perf_counter_ns, time.process_time_ns)  # Bound now, since front ends replace these names.

    def follow(self, wall: Callable[[], int], cpu: Callable[[], int]) -> None:
        """Starts again from zero, for a front end that measures its host code's real time itself."""
        self._real_wall, self._real_cpu = (wall, cpu) if self._host_time else (_standing_still, _standing_still)
        self._wall = self._cpu = 0.0
        self._resumed = self._real_wall(), self._real_cpu()
        self._excused = 0.0

    def __enter__(self) -> None:
        self._lock.acquire()
        self._depth += 1
        if self._depth == 1:
            wall = self._real_wall() - self._resumed[0]
            self._wall += self._counted(wall)
            self._cpu += self._counted(self._real_cpu() - self._resumed[1])
            self._excused = max(0, self._excused - wall)

    def __exit__(self, *exception: object) -> None:
        if self._depth == 1:
            cpu = self._real_cpu()
            self._resumed = self._real_wall(), cpu
        self._depth -= 1
        self._lock.release()

    def wall(self) -> int:
        """Nanoseconds since the program began."""
        with self._lock:
            return int(self._wall + (0 if self._depth else self._counted(self._real_wall() - self._resumed[0])))

    def cpu(self) -> int:
        """Nanoseconds for which the program has kept a CPU busy."""
        with self._lock:
            return int(self._cpu + (0 if self._depth else self._counted(self._real_cpu() - self._resumed[1])))

    def excuse(self, ns: float) -> None:
        """The next `ns` of real time are mostly ours: the way back to the program, through caches that we emptied."""
        self._excused = ns

    def _counted(self, real_ns: float) -> float:
        return real_ns - EXCUSED_SHARE * min(real_ns, self._excused)

    def spend(self, ns: float, cpu_ns: float | None = None) -> None:
        """Lets modelled time pass. The CPU is busy for all of it, unless `cpu_ns` says less."""
        self._wall += ns
        self._cpu += ns if cpu_ns is None else cpu_ns


def _standing_still() -> int:
    return 0
