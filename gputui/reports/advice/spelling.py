"""How each host API spells what the advice recommends."""

from typing import NamedTuple

from gputui.profile.profile import Activity, HostApi


class Spelling(NamedTuple):
    synchronize: str
    pinned_memory: str
    in_a_stream: str


SPELLINGS: dict[HostApi, Spelling] = {
    "CUDA C": Spelling(
        "cudaDeviceSynchronize()",
        "cudaMallocHost",
        "as in <<<grid, block, 0, stream>>> or cudaMemcpyAsync. Or build with --default-stream per-thread",
    ),
    "Numba": Spelling("cuda.synchronize()", "cuda.pinned_array", "with stream="),
    "CuPy": Spelling("cupy.cuda.Device().synchronize()", "cupyx.empty_pinned", "in a block `with stream:`"),
}


def api_of(work: Activity) -> HostApi:
    """A measured profile does not say, and there the file's name tells."""
    is_python = work.place is not None and work.place.file.lower().endswith((".py", ".pyw"))
    return work.api or ("Numba" if is_python else "CUDA C")


def spelling_for(work: Activity) -> Spelling:
    return SPELLINGS[api_of(work)]
