"""What a command line says about compiling one file. Executables store this, so a field keeps its name and meaning."""

from msgspec import Struct


class BuildOptions(Struct, frozen=True, omit_defaults=True):
    defines: tuple[str, ...] = ()
    """Each is `NAME` or `NAME=VALUE`."""
    include_folders: tuple[str, ...] = ()
    further_files: tuple[str, ...] = ()
    undefines: tuple[str, ...] = ()
    forced_includes: tuple[str, ...] = ()
    standard: str = ""
    host_flags: tuple[str, ...] = ()
    """Those that clang takes as they are."""
    openmp: bool = False
    fast_math: bool = False
    fuses_multiply_adds: bool = True
    per_thread_stream: bool = False
    relocatable: bool = False
    architectures: tuple[int, ...] = ()
    """Compute capabilities, times ten."""
    device_debug: bool = False
    max_registers: int = 0

    def architecture_for(self, compute_capability: tuple[int, int]) -> int:
        """The code that such a GPU would pick."""
        own = 10 * compute_capability[0] + compute_capability[1]
        return max((each for each in self.architectures if each <= own), default=own)
