"""How one run is to be made. Importing this loads neither NumPy nor LLVM."""

from typing import Protocol

from msgspec import Struct

from gputui.builds.options import BuildOptions
from gputui.device.catalog import DEFAULT_DEVICE
from gputui.device.spec import Device
from gputui.problem import Place, Problem
from gputui.profile.profile import SyncMode
from gputui.profile.stepping import Resume, Seek, Steps


class Settings(Struct, frozen=True, kw_only=True):
    device: Device
    device_named: str = DEFAULT_DEVICE
    """Its name or its file, for the programs that this one starts."""
    gpus: int = 1
    sync: SyncMode = "spin"
    sample: bool = False
    """Run only a spread of each large launch's blocks."""
    record: bool = True
    """Keep every activity for the profile. `gputui run` keeps none, so its memory stays flat."""
    debug_build: bool = False
    """Leave kernels unoptimised, as `nvcc -G` does."""
    check: bool = False
    """Look for races and memory errors. It implies the debug build."""
    strict_bounds: bool = False
    """Fault at every overrun, even one that a GPU would let pass."""
    stepping: Resume | None = None
    """Where to pause first. It implies the debug build."""
    max_registers: int = 0
    """The most that a thread may use, as `nvcc --maxrregcount` sets it; 0 means no cap."""
    profile_from_start: bool = True
    """If not, nothing is recorded until the program starts the profiler."""
    cores: int = 0
    """Threads to run blocks on; 0 means every core."""
    reuses_launches: bool = True
    """Skip a launch that would provably change nothing."""
    flush_caches: bool = False
    """Empty the L2 before each launch, and pay for reading counters, as under Nsight Compute."""
    host_time: bool = True
    """If not, host code takes no time, so that every figure is the same on any computer."""
    keeps_going: bool = False
    """Run the rest of a notebook after a cell has failed."""
    build: BuildOptions = BuildOptions()

    @property
    def unoptimised(self) -> bool:
        return self.debug_build or self.check or self.stepping is not None


class Progress(Struct, frozen=True):
    """Where a long launch has got to. The last report of a launch has `done == blocks`."""

    kernel: str
    done: int
    blocks: int
    seconds: float
    place: Place | None
    """A line that is executing now."""
    launch: bool = True
    """False for a one-time step of the toolchain: `kernel` then says what it is, and `blocks` counts its parts."""
    number: int = 1
    """Which of the program's launches this is."""
    program_seconds: float = 0
    """Since the first."""


class Listener(Protocol):
    def progress(self, progress: Progress) -> None: ...

    def problem(self, problem: Problem) -> None: ...

    def building(self, has_begun: bool) -> None:
        """Called before and after the whole program is compiled."""

    def paused(self, steps: Steps) -> Seek | Resume:
        """Shows the steps, and waits for the answer."""
