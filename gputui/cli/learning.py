"""Lesson mode from the command line: the screen, or one deed without it."""

import gc
import locale
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from rich.cells import cell_len

from gputui.cli.terminal import Terminal, print_lines
from gputui.course.checklist import SIGNS, headline, items_of, lettered
from gputui.course.format import Lesson, load_course
from gputui.course.verdict import Verdict
from gputui.course.workspace import COPIES, Workspace, default_folder
from gputui.files.text import one_line, printable
from gputui.problem import Problem, Refusal


def learn(options: Namespace) -> int:
    course = load_course(options.course)
    folder = Path(os.path.expanduser(options.work)) if options.work else default_folder(course)
    workspace = Workspace(course, folder, options.lang, options.locale or _system_locale())
    lesson = workspace.find(options.lesson)
    deeds = {None: _open_screen, "list": _list, "show": _show, "check": _check, "hint": _hint}
    status = (
        _reset(workspace, lesson, options.yes) if options.deed == "reset" else deeds[options.deed](workspace, lesson)
    )
    if trouble := workspace.progress.trouble:
        Terminal().show_problem(Problem(trouble.kind, trouble.message, trouble.advice, severity="warning"))
    return status


def _system_locale() -> str | None:
    named = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    if sys.platform == "win32":
        import ctypes

        return next(filter(None, named), locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage()))
    return next(filter(None, named), None)


def _open_screen(workspace: Workspace, lesson: Lesson) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        advice = "Start it in one, or use --list, --show and --check for plain output."
        raise Refusal(Problem("no-terminal", "The lesson screen needs a terminal.", advice))
    gc.set_threshold(50_000)  # As for the workbench.
    from gputui.tui.learn.app import Classroom

    app = Classroom(workspace, lesson)
    app.run()
    _print(_tally(workspace))
    return app.return_code or 0


def _list(workspace: Workspace, current: Lesson) -> int:
    lessons, chapter = workspace.course.lessons, ""
    names, titles = max(len(each.id) for each in lessons), max(cell_len(one_line(each.title)) for each in lessons)
    lines = [one_line(workspace.course.title)]
    for number, lesson in enumerate(lessons, 1):
        if lesson.chapter != chapter:
            lines += ["", one_line(chapter := lesson.chapter)]
        (sign, words), title = workspace.standing(lesson), one_line(lesson.title)
        row = f"{sign} {number:>2}  {lesson.id:<{names}}  {title}{' ' * (titles - cell_len(title))}  {words}"
        lines.append(f"{'>' if lesson is current else ' '} {row}".rstrip())
    _print(*lines, "", _tally(workspace))
    return 0


def _show(workspace: Workspace, lesson: Lesson) -> int:
    source, text = workspace.begin(lesson), workspace.text(lesson).strip()
    _print(text if text.startswith("# ") else f"# {lesson.title}\n\n{text}", "")
    if prediction := lesson.prediction:
        choices = (f"  {letter}) {choice}" for letter, choice in lettered(prediction).items())
        _print(f"Predict, before you run it: {prediction.question}", *choices, "")
    _print("Goals:", *_checklist(lesson, None), "", f"Your program is {source.path}")
    return 0


def _check(workspace: Workspace, lesson: Lesson) -> int:
    from gputui.course.checking import check

    source = workspace.begin(lesson)
    _print(f"Lesson {workspace.number(lesson)}, {one_line(lesson.title)}: checking {source.path}")
    verdict = check(lesson, source, workspace.course.seed)
    for problem in verdict.problems:
        Terminal().show_problem(problem, source)
    _print(*_checklist(lesson, verdict), f"Goals: {headline(verdict)}.")
    if verdict.passed:
        workspace.note_pass(lesson, workspace.language_of(lesson))
        _print(*_reward(workspace, lesson))
    elif lesson.hints:
        _print("The same command with --hint in place of --check gives a hint.")
    return int(not verdict.passed)


def _reward(workspace: Workspace, lesson: Lesson) -> Iterator[str]:
    if prediction := lesson.prediction:
        yield f"\n{prediction.question}\nThe answer: {prediction.choices[prediction.answer]}\n{prediction.why}".rstrip()
    if lesson.takeaway:
        yield f"\n{lesson.takeaway.strip()}"
    yield ""
    if solution := workspace.solution(lesson):
        yield f"One solution is {solution.path}"
    if following := workspace.neighbour(lesson, 1):
        yield f"Next is lesson {workspace.number(following)}, {following.id}."


def _hint(workspace: Workspace, lesson: Lesson) -> int:
    if not lesson.hints:
        _print(f"The lesson {lesson.id} has no hints.")
        return 0
    workspace.take_hint(lesson)
    _print(*(f"Hint {at} of {len(lesson.hints)}: {hint}" for at, hint in enumerate(workspace.hints(lesson), 1)))
    return 0


def _reset(workspace: Workspace, lesson: Lesson, agreed: bool) -> int:
    path = workspace.path(lesson)
    if not agreed:
        _print(f"Start {path} again? A copy of yours goes to the folder {COPIES}. [y/N]")
        if not sys.stdin or sys.stdin.readline().strip().lower() not in ("y", "yes"):
            _print("Nothing was changed. --yes resets without asking.")
            return 1
    copy = workspace.reset(lesson)
    _print(f"{path} is the starter again." + (f" Yours is kept as {copy}" if copy else ""))
    return 0


def _checklist(lesson: Lesson, verdict: Verdict | None) -> Iterator[str]:
    for item in items_of(lesson, verdict):
        yield f"  {SIGNS[item.state]} {item.text}"
        yield from (f"      {line}" for line in item.detail.splitlines())


def _tally(workspace: Workspace) -> str:
    passed = f"{workspace.finished} of {len(workspace.course.lessons)} passed"
    return f"{passed}. Your programs are in {workspace.folder.absolute()}"


def _print(*lines: str) -> None:
    text = printable("\n".join(lines))
    if not (sys.stdout.encoding or "").lower().startswith("utf"):  # Each sign would become the same question mark.
        text = text.translate(str.maketrans("✔✖○◐·", "+xo~."))
    print_lines([text])
