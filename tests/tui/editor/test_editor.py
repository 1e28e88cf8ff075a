import json
import random
import subprocess
import sys

import pytest
from textual import events
from textual.app import App
from textual.widgets.text_area import Selection

from gputui.files.source import Source, read_source
from gputui.problem import Place, Problem
from gputui.tui.dialogs import Question
from gputui.tui.editor import EditorPane, file_sync
from gputui.tui.editor.dialogs import FilePicker
from gputui.tui.editor.drafts import Drafts
from gputui.tui.editor.samples import samples
from gputui.tui.editor.syntax import Colours

KERNEL = "def add(a, b):\n    i = grid(1)\n    a[i] += b[i]\n"


class Host(App):
    def __init__(self, source):
        super().__init__()
        self.editor, self.heard, self.said = EditorPane(source), [], []
        self.editor.area.cursor_blink = False

    def compose(self):
        yield self.editor

    def notify(self, message, **_):
        self.said.append(message)

    def on_editor_pane_reloaded(self):
        self.heard.append("reloaded")

    def row(self, y):
        return self.editor.area.render_line(y).text.rstrip()


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("GPUTUI_STATE", str(tmp_path / "state"))
    monkeypatch.setattr(file_sync, "TYPING_SECONDS", 0)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "state"


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "add.py"
    path.write_text(KERNEL)
    return path


@pytest.fixture
def app(file, state):
    return Host(read_source("add.py"))


async def until(pilot, condition):
    for _ in range(600):
        if condition():
            return await pilot.pause()
        await pilot.pause(0.05)
    raise AssertionError("it never happened")


def abandon(path, text, base=KERNEL):
    """Leaves a draft whose writer has died."""
    script = "import sys; from gputui.tui.editor.drafts import *; Drafts().keep(Source(*sys.argv[1:3]), sys.argv[3])"
    subprocess.run([sys.executable, "-c", script, path, text, base], check=True)


@pytest.mark.parametrize(
    ("path", "text", "keys", "expected"),
    [
        ("a.py", "if x:  # why", ["enter", "y"], "if x:  # why\n    y"),
        ("a.py", "if x:\n  return", ["enter", "y"], "if x:\n  return\ny"),
        ("a.cu", "f() {\n\tif (x) {", ["enter", "y", "enter", "}"], "f() {\n\tif (x) {\n\t\ty\n\t}"),
        ("a.cu", "f() {}", ["left", "enter", "y"], "f() {\n    y\n}"),
        ("a.py", "a\n\n b", ["ctrl+a", "tab", "tab", "shift+tab"], "    a\n\n     b"),
        ("a.cu", " a\n  b", ["ctrl+a", "ctrl+underscore"], " // a\n //  b"),
        ("a.py", " a\n  b", ["ctrl+a", "ctrl+underscore", "ctrl+underscore"], " a\n  b"),
        ("a.py", "a\nb", ["ctrl+a", "tab", "ctrl+underscore", "ctrl+z"], "    a\n    b"),
    ],
)
async def test_editing_keys(path, text, keys, expected):
    app = Host(Source(path, text))
    async with app.run_test() as pilot:
        await pilot.press("ctrl+end", *keys)
        assert app.editor.source.text == expected


async def test_undoing_a_long_paste(app):
    async with app.run_test() as pilot:
        app.editor.area.insert("x = 1\n" * 200, maintain_selection_offset=False)
        await pilot.pause()
        await pilot.press("ctrl+z")
        assert not app.editor.modified


async def test_the_view_returns_to_the_left_edge_after_a_long_line():
    async with (app := Host(Source("a.py", "if x:\n    " + "y" * 200))).run_test() as pilot:
        await pilot.press("ctrl+end")
        assert "if x:" not in app.row(0)
        await pilot.press("enter")
        assert "if x:" in app.row(0)


async def test_find_wraps_and_go_to_line_clamps(app):
    async with app.run_test() as pilot:
        await pilot.press("ctrl+f", "[", "i", "enter")
        assert app.editor.area.selection == Selection((2, 13), (2, 15))
        await pilot.press("escape", "f3")
        assert app.editor.area.selection == Selection((2, 5), (2, 7))
        await pilot.press("ctrl+g", "9", "9", "enter", "x")
        assert app.editor.source.text == KERNEL + "x"


async def test_keys_that_arrive_together_reach_the_bar_they_open(app):
    async with app.run_test() as pilot:
        for key, character in [("ctrl+g", None), ("3", "3"), ("enter", "\r")]:
            app.post_message(events.Key(key, character))
        await until(pilot, lambda: app.editor.area.cursor_location[0] > 0)
        assert (app.editor.area.cursor_location, app.editor.modified) == ((2, 4), False)


async def test_marks_follow_their_lines_and_hide_when_stale(app):
    async with app.run_test() as pilot:
        editor, ran = app.editor, app.editor.source
        await pilot.click(editor.area, (1, 2))
        await pilot.press("f9", "enter")
        editor.show_costs({2: 0.004, 3: 0.9}, ran)
        editor.show_problems([Problem("k", "[b]", places=(Place("add.py", 3), Place("other.py", 1)))], ran)
        editor.show_step(2, ran)
        assert editor.breakpoints == {2, 4}
        assert [app.row(y) for y in (1, 2, 3)] == [
            "● 2        def add(a, b):",
            " ▶3 <1% ▁      i = grid(1)",
            "●✖4 90% █      a[i] += b[i]",
        ]
        editor.go_to(4)
        await pilot.press("z")
        assert app.row(3) == "● 4            za[i] += b[i]"
        await pilot.press("ctrl+z")
        assert app.row(3).startswith("●✖4 90%")
        await pilot.press("ctrl+shift+k")
        assert editor.breakpoints == {2}


@pytest.mark.parametrize("name", ["transpose.py", "transpose.cu"])
def test_colours_are_the_same_wherever_lexing_resumes(name):
    lines, lexer = samples()[name].read_text().split("\n"), "cuda" if name.endswith("cu") else "python"
    lines += ["/* a", "b */"] if lexer == "cuda" else ['x = """a', 'b"""']
    whole, resumed = Colours(lexer), Colours(lexer)
    for row in range(len(lines)):
        resumed.forget_from(row)
        assert resumed.spans(lines, row) == whole.spans(lines, row), lines[row]


async def test_a_save_keeps_encoding_and_line_ends(file):
    file.write_bytes("\ufeff# é\x0c\r\n".encode("utf-16-le"))
    async with Host(read_source("add.py")).run_test() as pilot:
        await pilot.press("x", "ctrl+s")
    assert file.read_bytes() == "\ufeffx# é\x0c\r\n".encode("utf-16-le")


async def test_a_failed_save_says_why_and_does_not_go_on():
    app = Host(Source("gone/add.py", KERNEL))
    async with app.run_test() as pilot:
        await pilot.press("x")
        app.editor.once_saved(lambda: app.heard.append("went on"))
        await pilot.pause()
        await pilot.press("s")
        assert "there is no folder" in app.said[-1]
        assert app.editor.modified and not app.heard


async def test_an_outside_change_is_reloaded(app, file):
    async with app.run_test() as pilot:
        await pilot.press("down", "f9")
        file.write_text("# new\n" + KERNEL + "# end\n")
        await until(pilot, lambda: app.heard == ["reloaded"])
        assert app.editor.source.text == file.read_text() and not app.editor.modified
        assert (app.editor.breakpoints, app.editor.area.cursor_location) == ({3}, (2, 0))


@pytest.mark.parametrize(
    ("keys", "kept"),
    [(["k", "ctrl+s"], "x" + KERNEL), (["l"], "new"), (["escape", "ctrl+s", "o"], "x" + KERNEL)],
)
async def test_an_outside_change_under_edits_asks(app, file, keys, kept):
    async with app.run_test() as pilot:
        await pilot.press("x")
        file.write_text("new")
        await until(pilot, lambda: isinstance(app.screen, Question))
        await pilot.press(*keys)
        assert app.editor.source.text == file.read_text() == kept


async def test_a_deleted_file_counts_as_unsaved(app, file):
    async with app.run_test() as pilot:
        file.unlink()
        await until(pilot, lambda: app.editor.modified)
        await pilot.press("ctrl+s")
        assert file.read_text() == KERNEL


async def test_save_as_asks_before_replacing(app, file):
    other = file.with_name("b.py")
    other.write_text("theirs")
    async with app.run_test() as pilot:
        await pilot.press("f2", *"b.py", "enter")
        assert isinstance(app.screen, Question) and other.read_text() == "theirs"
        await pilot.press("r")
        assert (other.read_text(), app.editor.source.path) == (KERNEL, "b.py")


async def test_opening_refuses_a_missing_file_and_asks_about_edits(app, file):
    file.with_name("b.cu").write_text("int x;")
    async with app.run_test() as pilot:
        await pilot.press("x", "ctrl+o", "q", "enter")
        assert isinstance(app.screen, FilePicker)
        await pilot.press("backspace", "b", "down", "enter", "s")
        assert (app.editor.source.text, file.read_text()) == ("int x;", "x" + KERNEL)
        await pilot.press("ctrl+n", "enter")
        assert app.editor.source.path == "matmul.py"


async def test_a_draft_is_kept_until_it_is_discarded(app, state):
    async with app.run_test() as pilot:
        await pilot.press("x")
        await until(pilot, lambda: list(state.glob("*/*.json")))
        draft = json.loads(next(state.glob("*/*.json")).read_text())
        assert (draft["format"], draft["source"]["text"]) == (1, "x" + KERNEL)
        assert Drafts().claim("add.py") is None, "a second workbench took a live one's draft"
        app.editor.once_saved(app.exit)
        await pilot.pause()
        await pilot.press("d")
    assert not list(state.glob("*/*"))


async def test_an_abandoned_draft_comes_back_and_never_silently_overwrites(app, state, file):
    abandon("add.py", "mine", base="older")
    (state / "unsaved" / "damaged.json").write_text("{")
    async with app.run_test() as pilot:
        await until(pilot, lambda: app.editor.source.text == "mine")
        await pilot.press("ctrl+s")
        assert file.read_text() == KERNEL
        await pilot.press("o")
    assert file.read_text() == "mine"
    assert [path.name for path in state.glob("*/*")] == ["damaged.json"]


async def test_the_draft_of_a_file_never_saved_is_offered(app):
    abandon("copy.cu", "mine")
    async with app.run_test() as pilot:
        await until(pilot, lambda: any("copy.cu" in message for message in app.said))
        next(command for command in app.editor.commands() if command.title == "Recover copy.cu").callback()
        assert app.editor.source.text == "mine" and app.editor.modified


async def test_an_unwritable_state_folder_warns_and_saving_works(app, state, file):
    state.write_text("not a folder")
    async with app.run_test() as pilot:
        await pilot.press("x")
        await until(pilot, lambda: any("Save often" in message for message in app.said))
        await pilot.press("ctrl+s")
    assert file.read_text() == "x" + KERNEL


def test_the_gutter_as_drawn(snap_compare, app):
    async def mark(pilot):
        app.editor.show_costs({2: 0.1, 3: 0.9})
        app.editor.show_problems([Problem("k", "Read past the end of b.", places=(Place("add.py", 3),))])
        app.editor.show_step(2)
        await pilot.press("down", "f9", "down")

    assert snap_compare(app, run_before=mark, terminal_size=(50, 8))


async def test_any_run_of_edits_can_be_undone_and_redone():
    app, chance = Host(Source("a.cu", "f() {\n  x;\n}\n" * 3)), random.Random(1)
    moves = ["cursor_up", "cursor_down(True)", "cursor_right(True)", "breakpoint", "edge(True)"]
    edits = ["indent", "dedent", "comment", "delete_left", "delete_line", "cut", "paste", "undo", "redo"]
    async with app.run_test(size=(30, 8)):
        area = app.editor.area
        for _ in range(400):
            await area.run_action(chance.choice(moves + edits))
            if chance.random() < 0.2:
                area.insert(chance.choice(["字\n", "{\n\n\n", "/*", "\x0c"]))
            assert all(app.row(y).split() or y + area.scroll_offset.y >= len(area.rows) for y in range(6))
            assert area.marks.breakpoints <= set(range(len(area.rows)))
        await area.run_action("delete_left")
        area.insert("x")
        edited, steps = area.code, len(area.history.undo_stack)
        for _ in range(steps):
            area.undo()
        assert not app.editor.modified
        for _ in range(steps):
            area.redo()
        assert area.code == edited
