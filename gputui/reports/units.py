"""Figures as nvprof writes them."""

from collections.abc import Sequence

from gputui.problem import Problem

TIME_UNITS = (("us", 1e3, 5), ("ms", 1e6, 5), ("s", 1e9, 6))
"""Suffix, nanoseconds in one, and significant digits. Each fills eight characters."""
SIZE_UNITS = {"B": 1, "KB": 2**10, "MB": 2**20, "GB": 2**30}
"""Binary, as nvprof's are, in rates too."""


def format_time(ns: float | None) -> str:
    if ns is None:
        return "-"
    ns = round(ns)
    if abs(ns) < 1000:
        return f"{ns}ns"
    for suffix, scale, digits in TIME_UNITS:
        rounded = float(f"{ns / scale:.{digits}g}")  # Rounded first, so that 999.999us becomes 1.0000ms.
        if abs(rounded) < 1000 or suffix == "s":
            break
    return f"{rounded:.{max(0, digits - len(str(int(abs(rounded)))))}f}{suffix}"


def format_size(size: float) -> str:
    return f"{size:.0f}B" if size < 1024 else _binary(size)


def format_rate(bytes_per_second: float) -> str:
    return f"{_binary(bytes_per_second)}/s"


def fit(number: float, width: int) -> str:
    """With as many decimals as `width` characters have room for."""
    fitting = (text for decimals in range(width - 2, 0, -1) if len(text := f"{number:.{decimals}f}") <= width)
    return next(fitting, f"{number:.0f}")


def _binary(amount: float) -> str:
    unit = next((unit for unit in ("B", "KB", "MB") if amount < 1024 * SIZE_UNITS[unit]), "GB")
    return fit(amount / SIZE_UNITS[unit], 8 - len(unit)) + unit


def format_share(share: float) -> str:
    return f"{100 * share:.2f}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def tally(findings: Sequence[Problem]) -> str:
    counts = {noun: sum(each.severity == noun for each in findings) for noun in ("error", "warning")}
    return ", ".join(counted(count, noun) if count else f"no {noun}s" for noun, count in counts.items())
