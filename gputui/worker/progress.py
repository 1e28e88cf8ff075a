"""A long launch's progress, in words."""

from gputui.files.text import printable
from gputui.worker.messages import Progress

WORTH_SAMPLING_SECONDS = 3
FEWEST_BLOCKS_TO_SKIP = 256


def seconds_left(progress: Progress) -> float | None:
    return progress.seconds * (progress.blocks - progress.done) / progress.done if progress.done else None


def worth_sampling(progress: Progress) -> bool:
    """Sampling skips blocks, so it helps only where many do finish, and not with many short launches."""
    left = seconds_left(progress)
    is_large = progress.launch and progress.blocks > FEWEST_BLOCKS_TO_SKIP
    return is_large and left is not None and progress.seconds + left > WORTH_SAMPLING_SECONDS


def describe_progress(progress: Progress, bar_width: int, marks: str = "#-") -> str:
    if progress.number > 1:
        row = f"launch {progress.number:,} after {_duration(progress.program_seconds)}: "
        return row + (_of_one(progress, bar_width, marks) if progress.seconds >= 1 else printable(progress.kernel))
    return _of_one(progress, bar_width, marks)


def _of_one(progress: Progress, bar_width: int, marks: str) -> str:
    share, left = progress.done / progress.blocks, seconds_left(progress)
    bar = (marks[0] * int(share * bar_width)).ljust(bar_width, marks[1])
    if left is not None:
        outlook = f"{_duration(left)} left"
    elif not progress.launch:
        outlook = f"{_duration(progress.seconds)} so far"
    else:
        line = f", at line {progress.place.line}" if progress.place else ""
        outlook = f"no block done after {_duration(progress.seconds)}{line}"
    return f"{printable(progress.kernel)} {bar} {int(100 * share)}%, {outlook}"


def _duration(seconds: float) -> str:
    minutes, rest = divmod(max(1, round(seconds)), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"
