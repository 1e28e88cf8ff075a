"""The state of a run, in the few words that fit the top line."""

from collections.abc import Sequence

from gputui.problem import Problem
from gputui.tui.panes.problems import tally
from gputui.worker.messages import Finished, Progress, Settings
from gputui.worker.progress import describe_progress, worth_sampling

PROGRESS_BAR_WIDTH = 12


def progress_status(progress: Progress) -> str:
    if progress.done >= progress.blocks:
        return "Running…"
    hint = " (gputui prof --sample is quicker)" if worth_sampling(progress) else ""
    return describe_progress(progress, PROGRESS_BAR_WIDTH, "█░") + hint


def ending(finished: Finished, settings: Settings, problems: Sequence[Problem]) -> str:
    if finished.stopped:
        return "Stopped"
    if finished.status:
        return f"Failed (status {finished.status})"
    if settings.stepping is not None:
        return "Stepped; run past breakpoints to profile"
    return f"Checked: {tally(problems)}" if settings.check else "Finished"
