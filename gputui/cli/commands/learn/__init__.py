"""`gputui learn`."""

import locale
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from gputui import folders
from gputui.cli.commands.learn import plain
from gputui.cli.parser import Parser
from gputui.cli.terminal import Terminal, prepare_screen, tell
from gputui.course.format import Lesson, load_course
from gputui.course.learning.workspace import Workspace, default_folder
from gputui.kinds import Kind
from gputui.problem import Problem

EXAMPLES = {
    "gputui learn": "Go on with the first unfinished lesson",
    "gputui learn --lang cuda 3": "The third lesson, in CUDA C",
    "gputui learn --show coalescing": "Print a lesson, to work on it in your own editor",
    "gputui learn --check coalescing": "Check its goals",
}
DEEDS = {
    "list": "print the lessons and your progress",
    "show": "print the lesson, and where your program is",
    "check": "check your program; the status is 0 if it meets every goal, and 1 if not",
    "hint": "print one more hint",
    "reset": "start the lesson again, after asking, and keep a copy of your program",
}


def parse(parser: Parser, words: Sequence[str]) -> Namespace:
    add = parser.add_argument
    add("lesson", nargs="?", metavar="LESSON", help="its name or number (default: the first unfinished)")
    add(
        "--lang",
        choices=("python", "cuda"),
        help="the language to program in (default: as last time; the screen asks at first)",
    )
    add("--course", metavar="DIR", help="a teacher's course (default: the built-in one)")
    add("--work", metavar="DIR", help="the folder for your programs and progress (default: ~/gputui-work/COURSE)")
    add(
        "--locale",
        metavar="NAME",
        help="the language of the text, such as zh, where a lesson is translated; it is remembered",
    )
    deeds = parser.add_argument_group("without the screen").add_mutually_exclusive_group()
    for deed, purpose in DEEDS.items():
        deeds.add_argument(f"--{deed}", dest="deed", action="store_const", const=deed, help=purpose)
    add("--yes", action="store_true", help="with --reset: do not ask")
    options = parser.read(words)
    if options.yes and options.deed != "reset":
        parser.error("--yes goes with --reset.")
    return options


def execute(options: Namespace) -> int:
    course = load_course(options.course)
    folder = Path(os.path.expanduser(options.work)) if options.work else default_folder(course)
    workspace = Workspace(course, folder, options.lang, options.locale, _system_locale())
    deeds: dict[str | None, Callable[[Workspace, Lesson], int]] = {
        None: partial(_open_screen, asks=not options.lang, asks_locale=not options.locale),
        "list": plain.list_lessons,
        "show": plain.show,
        "check": plain.check_goals,
        "hint": plain.hint,
        "reset": partial(plain.reset, agreed=options.yes),
    }
    status = deeds[options.deed](workspace, workspace.find(options.lesson))
    if trouble := workspace.progress.trouble:
        Terminal().show_problem(replace(trouble, severity="warning"))
    if not options.work and folders.work_is_temporary() and folder.is_relative_to(folders.work()):
        message = f"Your home folder cannot be written, so your programs are in {folder}, which the system may empty."
        advice = "Name a lasting folder with --work."
        Terminal().show_problem(Problem(Kind.TEMPORARY_WORK, message, advice, severity="warning"))
    return status


def _open_screen(workspace: Workspace, lesson: Lesson, asks: bool, asks_locale: bool) -> int:
    prepare_screen("The lesson screen", "--list, --show and --check for plain output")
    from gputui.tui.learn.app import Classroom
    from gputui.tui.learn.welcome import Welcome

    if asks and workspace.is_new and len((welcome := Welcome(workspace, asks_locale)).choices) > 1:
        if (choice := welcome.run()) is None:
            return 0
        workspace.choose(*choice)
    app = Classroom(workspace, workspace.find(lesson.id))
    app.run()
    if app.failure:
        raise app.failure
    tell(plain.tally(workspace))
    return app.return_code or 0


def _system_locale() -> str | None:
    named = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    if sys.platform == "win32":
        import ctypes

        return next(filter(None, named), locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage()))
    return next(filter(None, named), None)
