"""The actions that a lesson adds to the workbench's. They take over the editor's keys for opening other files."""

from gputui.tui.keys import BENCH_ACTIONS, Action, keys_table

LESSON_ACTIONS = (
    Action("turn", ("f2", "alt+s"), "Lesson or code", "Go between the lesson's text and your program", "Text/code"),
    Action("submit", ("ctrl+s",), "Save and check", "Save your program and check its goals", "Check goals"),
    Action("hint", ("alt+h", "f12"), "Hint", "Show one more hint", "Hint"),
    Action("go(1)", ("ctrl+n",), "Next lesson", "Go on to the next lesson", "Next"),
    Action("go(-1)", ("alt+v",), "Previous lesson", "Go back one lesson"),
    Action("choose_lesson", ("ctrl+o",), "Lessons", "See your progress, and choose a lesson", "Lessons"),
    Action("switch_language", ("alt+g",), "Python or CUDA C", "Do the lessons in the other language"),
    Action("reset", ("alt+z",), "Reset the lesson", "Start again from the starter, keeping a copy of your program"),
)
FIRST_IN_FOOTER = ("help", "quit", "turn", "run", "continue", "stop", "step_back", "abandon", "submit", "hint")
FOOTER_ORDER = tuple(dict.fromkeys((*FIRST_IN_FOOTER, *(action.name for action in (*LESSON_ACTIONS, *BENCH_ACTIONS)))))
HELP = f"""\
Read the lesson, press **F5** to predict and run, and fill in the `TODO`. Each save checks the goals, on inputs of the
lesson's own, and so does a save from another editor.

{keys_table(LESSON_ACTIONS)}
"""
