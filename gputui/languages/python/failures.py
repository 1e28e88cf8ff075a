"""What the user is told when an exception ends the program."""

import sys
import traceback
from types import TracebackType

from msgspec.structs import replace

from gputui.kinds import Kind
from gputui.languages.python.next_steps import next_step
from gputui.ownership import owner_of
from gputui.problem import Place, Problem
from gputui.runtime.runtime import Runtime

OTHER_GPU_LIBRARIES = {
    "pycuda": "PyCUDA",
    "torch.cuda": "PyTorch's CUDA",
    "cuda": "cuda-python",
    "triton": "Triton",
}
WHAT_WE_RUN = "gputui runs Numba CUDA (from numba import cuda), CuPy and CUDA C. Write the kernel in one of those."


def explain(error: BaseException, runtime: Runtime, source: str) -> None:
    """Our own refusals become a problem alone. The program's exceptions get Python's traceback as well."""
    if (problem := known_problem(error, source)) is None:
        name, text, places = type(error).__name__, _text_of(error), _last_place(error)
        message = f"{name}: {text}" if text else name
        if advice := next_step(message):
            error.add_note(advice)
        _print_traceback(error)
        problem = Problem(Kind.EXCEPTION, message, advice, places)
    runtime.report(problem)


def known_problem(error: BaseException, source: str) -> Problem | None:
    places, problem = _last_place(error), getattr(error, "problem", None)
    if not isinstance(problem, Problem):
        return _syntax_problem(error) or _library_problem(error, places, source)
    return problem if problem.places else replace(problem, places=places)


def _syntax_problem(error: BaseException) -> Problem | None:
    if not (isinstance(error, SyntaxError) and error.filename and owner_of(error.filename) == "user"):
        return None
    advice = "Correct that line, or the one before it, and run again."
    place = Place(error.filename, error.lineno or 1)
    return Problem(Kind.SYNTAX_ERROR, f"{type(error).__name__}: {error.msg}", advice, (place,))


def _library_problem(error: BaseException, places: tuple[Place, ...], source: str) -> Problem | None:
    """Such a library is either missing here or fails for want of a GPU."""
    modules = [frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, ModuleNotFoundError) and error.name:
        modules.append("torch.cuda" if error.name == "torch" and "cuda" in source else error.name)
    for package, name in OTHER_GPU_LIBRARIES.items():
        if any(f"{module}.".startswith(f"{package}.") for module in modules):
            return Problem(Kind.UNSUPPORTED, f"This program uses {name}, which needs a real GPU.", WHAT_WE_RUN, places)
    return None


def _last_place(error: BaseException) -> tuple[Place, ...]:
    lines = [Place(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    return tuple(place for place in lines if owner_of(place.file) == "user")[-1:]


def _text_of(error: BaseException) -> str:
    try:
        return str(error).strip().partition("\n")[0]
    except Exception:
        return ""


def _print_traceback(error: BaseException) -> None:
    if not sys.flags.dev_mode:
        hide_our_frames(error, set())
    if sys.excepthook is sys.__excepthook__:
        traceback.print_exception(error)  # The built-in hook quotes the file on disk, not the editor's buffer.
    else:
        sys.excepthook(type(error), error, error.__traceback__)


def hide_our_frames(error: BaseException, seen: set[int]) -> None:
    """Drops our frames and IPython's, and those of the libraries that they called."""
    seen.add(id(error))
    kept, inside, link = [], False, error.__traceback__
    while link:
        owner = owner_of(link.tb_frame.f_code.co_filename)
        is_ipythons = link.tb_frame.f_globals.get("__name__", "").startswith("IPython.")
        inside = owner == "gputui" or is_ipythons or (inside and owner != "user")
        if not inside:
            kept.append(link)
        link = link.tb_next
    for each in reversed(kept):
        link = TracebackType(link, each.tb_frame, each.tb_lasti, each.tb_lineno)
    error.__traceback__ = link
    for related in (error.__cause__, error.__context__, *getattr(error, "exceptions", ())):
        if isinstance(related, BaseException) and id(related) not in seen:
            hide_our_frames(related, seen)
