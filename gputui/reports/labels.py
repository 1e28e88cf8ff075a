"""What every report calls the same things."""

from collections import Counter

from gputui.files.text import one_line
from gputui.profile.profile import Copy, Profile

NO_KERNELS = "No kernels were profiled."
NOT_ANALYSED = (
    "A measured profile holds only times. Profile the program on a modelled device to see inside its kernels."
)
ESTIMATED = (
    "A library's routine is not run as a kernel. Its time is an estimate, and there is nothing to see inside it."
)


def why_not_analysed(profile: Profile) -> str:
    return ESTIMATED if any(launch.is_estimate for launch in profile.launches) else NOT_ANALYSED


def origin(profile: Profile) -> str:
    """Whose figures these are. It stands over every table, so that a model never passes for a measurement."""
    unchecked = profile.source == "modelled" and not profile.gpu.checked
    caveats = {"not checked against hardware": unchecked, "estimated from a sample": profile.sampled}
    return ", ".join((one_line(profile.device), profile.source, *filter(caveats.get, caveats)))


def copy_name(copy: Copy) -> str:
    return "[CUDA memset]" if copy.direction == "memset" else f"[CUDA memcpy {copy.direction}]"


def short_names(profile: Profile) -> dict[str, str]:
    """For each signature, the kernel's bare name, unless two kernels share that."""
    names = {launch.signature: launch.kernel for launch in (*profile.launches, *profile.device_launches)}
    uses = Counter(names.values())
    return {signature: name if uses[name] == 1 else signature for signature, name in names.items()}
