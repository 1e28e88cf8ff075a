"""Every action of the workbench, once. The bindings, the footer, the palette and the help are all made from this.

An F-key never stands alone, nor does ctrl+q: Mac keyboards and VS Code keep those for themselves.
"""

from collections.abc import Iterable, Iterator
from enum import Enum
from functools import partial
from typing import NamedTuple

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.widget import Widget

SPELLINGS = {"comma": ",", "full_stop": ".", "backslash": "\\", "right_square_bracket": "]"}


class Action(NamedTuple):
    name: str
    keys: tuple[str, ...]
    title: str
    purpose: str
    footer: str = ""
    """Its word in the footer, if it earns a place there."""

    @property
    def spelt_keys(self) -> str:
        return ", ".join(map(spelt, self.keys))


RUN_ACTIONS = (
    Action("run", ("f5", "ctrl+r"), "Run", "Run the buffer and profile it", "Run"),
    Action("continue", ("f5", "ctrl+r"), "Continue", "Run on to the next breakpoint", "Continue"),
    Action("stop", ("f5", "ctrl+r"), "Stop", "Stop the program", "Stop"),
    Action("profile", ("alt+r",), "Run past breakpoints", "Profile the buffer without pausing"),
    Action("check", ("f4", "ctrl+k"), "Check", "Look for races and memory errors", "Check"),
    Action("step", ("f10", "ctrl+t"), "Step", "Run one warp a line at a time", "Step"),
    Action("step_back", ("f7", "ctrl+u"), "Step back", "Go back one line", "Back"),
    Action("abandon", ("shift+f5", "ctrl+backslash"), "Stop stepping", "End the paused program", "Stop"),
)
LAYOUT_ACTIONS = (
    Action("switch_focus", ("f6", "ctrl+j"), "Switch focus", "Move between the editor and the panes", "Focus"),
    Action("next_pane", ("f8", "ctrl+right_square_bracket"), "Next pane", "Show the next tab", "Pane"),
    Action("full_screen", ("ctrl+e", "f11"), "Full screen", "Enlarge what is in focus, or shrink it again", "Full"),
    Action("move_split(1)", ("alt+full_stop",), "Wider editor", "Move the line between the editor and the panes"),
    Action("move_split(-1)", ("alt+comma",), "Wider panes", "Move that line the other way"),
)
SETUP_ACTIONS = (
    Action("choose_device", ("alt+d",), "Choose device", "Run on another GPU"),
    Action("edit_arguments", ("alt+a",), "Arguments and input", "Set the program's command line, and a file to read"),
    Action("edit_build", ("alt+u",), "Build options", "Set the compiler's flags and further files, or make's target"),
)
FILE_ACTIONS = (
    Action("next_file", ("ctrl+w",), "Next file", "Go to the tab of the program's next file", "File"),
    Action("history", ("alt+y",), "History", "Compare the text of an earlier run, or bring it back"),
)
BENCH_ACTIONS = (*RUN_ACTIONS, *LAYOUT_ACTIONS, *SETUP_ACTIONS, *FILE_ACTIONS)
APP_ACTIONS = (
    Action("help", ("f1", "ctrl+l"), "Help", "Explain what is in focus, and list the keys", "Help"),
    Action("switch_theme", ("alt+t",), "Light or dark", "Switch between the two themes"),
    Action("open_course", ("alt+c",), "Open the course", "Leave the workbench for the lessons"),
    Action("quit", ("ctrl+q", "ctrl+d"), "Quit", "Leave, after asking about unsaved changes", "Quit"),
)


class Tab(Enum):
    """Each has a label, and a letter of it that goes with alt. Textual reads alt and a digit as a Mac's sign."""

    PROFILE = "Profile", "p"
    TIMERS = "Timers", "i"
    TIMELINE = "Timeline", "l"
    KERNEL = "Kernel", "k"
    WARP = "Warp", "w"
    STEPPER = "Stepper", "e"
    PROBLEMS = "Problems", "m"
    OUTPUT = "Output", "o"

    def __init__(self, label: str, letter: str) -> None:
        self.label, self.letter = label, letter


FOOTER_ORDER = ("help", "quit", *(action.name for action in BENCH_ACTIONS))
"""What else has a place in the footer follows these."""
LAST_TO_FIT = ("check", "step", "full_screen", "next_file")
"""In a narrow footer these give way to the keys of whatever has the focus."""


def spelt(key: str) -> str:
    *modifiers, name = key.split("+")
    return "+".join((*modifiers, name.upper() if name[1:].isdigit() else SPELLINGS.get(name, name)))


def bindings(actions: Iterable[Action]) -> list[BindingType]:
    """They have priority, since a text area would take several of the keys."""
    return [
        Binding(
            key,
            action.name,
            action.footer or action.title,
            show=bool(action.footer) and key == action.keys[0],
            key_display=spelt(key).replace("ctrl+", "^").replace("shift+", "⇧"),
            priority=True,
            tooltip=f"{action.purpose} ({action.spelt_keys})",
        )
        for action in actions
        for key in action.keys
    ]


def commands(actions: Iterable[Action], doer: App[None] | Widget) -> Iterator[SystemCommand]:
    """For the palette: those that can be done now."""
    for action in actions:
        if doer.check_action(action.name, ()):
            purpose = f"{action.purpose} ({action.spelt_keys})"
            yield SystemCommand(action.title, purpose, partial(doer.run_action, action.name))


def keys_table(actions: Iterable[Action]) -> str:
    """In Markdown."""
    rows = (f"| `{each.spelt_keys}` | {each.title} | {each.purpose}. |" for each in actions)
    return "\n".join(("| Keys | Action | |", "|---|---|---|", *rows))


KEYS_HELP = f"""\
## Keys that work everywhere

{keys_table((*BENCH_ACTIONS, *APP_ACTIONS))}
| `alt+letter` | Show a pane | The letter underlined in its tab. |
| `ctrl+p` | Commands | Search them all. Use this where alt keys do not arrive, as on a Mac. |
"""
