"""The text itself: typing, colours and the gutter."""

import re
from collections.abc import Callable
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Offset, Size
from textual.strip import Strip
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, EditResult, Selection, TextAreaTheme

from gputui.tui.editor import lines
from gputui.tui.editor.gutter import Marks
from gputui.tui.editor.syntax import DARK, LIGHT, Colours

TROUBLESOME = "\x0b\x0c\x1b\x1c\x1d\x1e\x85\u2028\u2029"
"""`TextArea` would break lines at these or send them to the terminal, so private characters stand in for them."""
HIDE = {character: chr(0x10FF00 + index) for index, character in enumerate(TROUBLESOME)}
RESTORE = {stand_in: original for original, stand_in in HIDE.items()}
COMMENT_SIGNS = {"python": "#", "cuda": "//", "make": "#", "cmake": "#"}
UNDO_STEPS = 1_000
GUTTER_ROLES = ("quiet", "current", "error", "warning", "note", "step", "cost")


def split_lines(text: str) -> list[str]:
    """As the text area holds them."""
    return _swap(text, HIDE).split("\n")


def _swap(text: str, table: dict[str, str]) -> str:
    for old, new in table.items():  # Far quicker than `translate`, once the text is not all ASCII.
        text = text.replace(old, new)
    return text


class CodeArea(TextArea):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+a", "select_all", "Select all", show=False),
        Binding("tab", "indent", "Indent", show=False),
        Binding("shift+tab", "dedent", "Unindent", show=False),
        Binding("ctrl+underscore,ctrl+slash", "comment", "Comment", show=False, key_display="^/"),
        Binding("ctrl+home", "edge(False)", "Start of the file", show=False),
        Binding("ctrl+end", "edge(True)", "End of the file", show=False),
        Binding("f9,ctrl+b", "breakpoint", "Breakpoint", show=False, key_display="F9"),
    ]
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"code--{role}" for role in (*GUTTER_ROLES, "step-line", "selection")}
    DEFAULT_CSS = """
    CodeArea, CodeArea:focus {
        height: 1fr;
        border: none;
        padding: 0;
        background: $background;
        scrollbar-size: 0 1;
        scrollbar-background: $background;
        scrollbar-color: $foreground 25%;
    }
    CodeArea {
        & > .code--quiet { color: $foreground 45%; }
        & > .code--current { color: $foreground; text-style: bold; }
        & > .code--error { color: $text-error; }
        & > .code--warning { color: $text-warning; text-style: bold; }
        & > .code--note, & > .code--cost { color: $text-primary; }
        & > .code--step { color: $text-success; text-style: bold; }
        & > .code--step-line { background: $success 20%; }
        & > .code--selection { background: $primary 35%; }
    }
    """

    def __init__(self, text: str, lexer: str) -> None:
        self.marks = Marks()
        self._is_coloured = False
        super().__init__(soft_wrap=False, tab_behavior="indent", show_line_numbers=True, max_checkpoints=UNDO_STEPS)
        self.load(text, lexer)

    @property
    def code(self) -> str:
        return _swap(self.text, RESTORE)

    @property
    def gutter_width(self) -> int:
        return super().gutter_width + self.marks.width

    def load(self, text: str, lexer: str) -> None:
        """Starts afresh, with no marks and nothing to undo."""
        self.marks, self.rows = Marks(), split_lines(text)
        self.use_lexer(lexer)
        self.load_text("\n".join(self.rows))
        self.indent_type = "tabs" if re.search(r"(?m)^\t", text) else "spaces"
        openings = re.findall(r"(?m)^\S.*[:{]\n( +)\S", text)
        self.indent_width = 2 if openings.count("  ") > len(openings) / 2 else 4

    def use_lexer(self, lexer: str) -> None:
        self._colours, self._comment_sign = Colours(lexer), COMMENT_SIGNS[lexer]
        self.notify_style_update()

    def rewrite(self, text: str) -> None:
        """Changes the whole text in one step that can be undone. The cursor and the marks stay with their lines."""
        old, new = self.rows, split_lines(text)
        if old != new:
            row, column = self.cursor_location
            self._replace_rows(0, len(old) - 1, new)
            self.move_cursor((lines.follow({row}, old, new).get(row, row), column))

    def go_to(self, line: int) -> None:
        row = max(0, min(line, len(self.rows)) - 1)
        self.move_cursor((row, len(lines.indentation(self.rows[row]))))
        self.reveal(row)

    def reveal(self, row: int) -> None:
        """Centres a row, unless it is well in view."""
        if not self.scroll_offset.y < row < self.scroll_offset.y + self.size.height - 2:
            self.scroll_to(y=max(0, row - self.size.height // 2), animate=False)

    def scroll_cursor_visible(self, center: bool = False, animate: bool = False) -> Offset:
        """Back to the left edge as soon as the cursor allows, or one long line would hide the start of every other."""
        column, _ = self.wrapped_document.location_to_offset(self.clamp_visitable(self.cursor_location))
        if self.scroll_x and column < self.scrollable_content_region.width - self.gutter_width - 1:
            self.scroll_to(x=0, animate=False, immediate=True)
        return super().scroll_cursor_visible(center, animate)

    def redraw(self) -> None:
        self.notify_style_update()
        width, height = self.document.get_size(self.indent_width)
        self.virtual_size = Size(width + self.gutter_width + 1, height)  # The gutter may have another width.
        self.refresh()

    def edit(self, edit: Edit) -> EditResult:
        edit.text = _swap(edit.text, HIDE)
        result = super().edit(edit)
        self._follow_edit()
        return result

    def undo(self) -> None:
        self._replay(super().undo)

    def redo(self) -> None:
        self._replay(super().redo)

    def _replay(self, undo_or_redo: Callable[[], None]) -> None:
        """Textual resizes the view before it moves the cursor, which may then be on a line that has gone."""
        before, parked = self.selection, Selection.cursor((0, 0))
        self.set_reactive(CodeArea.selection, parked)
        undo_or_redo()
        if self.selection is parked and self.rows == self.document.lines:  # There was nothing to replay.
            self.set_reactive(CodeArea.selection, before)
        self._follow_edit()

    def _follow_edit(self) -> None:
        old, self.rows = self.rows, list(self.document.lines)
        self._colours.forget_from(lines.changed_rows(old, self.rows).start)
        self.marks.follow(old, self.rows)
        self.notify_style_update()
        self.refresh()

    async def on_key(self, event: events.Key) -> None:
        """Acts on our own keys at once. Left to the app, a backspace in a burst of keys lands after later letters."""
        active = None if event.is_printable else self.screen.active_bindings.get(event.key)
        ours = active and (active.node in (self, self.parent) or event.key == "escape")
        if (focused := self.screen.focused) and focused is not self:  # An earlier key of the burst moved the focus.
            focused.post_message(events.Key(event.key, event.character))
        elif event.key == "enter":
            self._break_line()
        elif event.character == "}" and self._comment_sign == "//":
            self._close_block()
        else:
            has_acted = active and ours and await self.app.run_action(active.binding.action, active.node)
            if not has_acted and event.key != "escape":  # At that, `TextArea` would give up the focus.
                return
        event.prevent_default()
        event.stop()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.x - self.gutter.left < self.gutter_width:
            event.prevent_default()
            if (row := event.y - self.gutter.top + self.scroll_offset.y) < len(self.rows):
                self._toggle_breakpoint(row)

    def action_breakpoint(self) -> None:
        self._toggle_breakpoint(self.cursor_location[0])

    def action_edge(self, end: bool) -> None:
        self.move_cursor(self.document.end if end else (0, 0))

    def action_indent(self) -> None:
        if self.selection.is_empty:
            spaces = self.indent_width - self.cursor_location[1] % self.indent_width
            self.insert(self._step[:spaces], maintain_selection_offset=False)
        else:
            self._change_selected_rows(lambda rows: lines.indented(rows, self._step))

    def action_dedent(self) -> None:
        self._change_selected_rows(lambda rows: lines.dedented(rows, self.indent_width))

    def action_comment(self) -> None:
        self._change_selected_rows(lambda rows: lines.comment_toggled(rows, self._comment_sign))

    def on_mount(self) -> None:
        self._follow_theme()
        self.app.theme_changed_signal.subscribe(self, lambda theme: self.call_later(self._follow_theme))

    def _follow_theme(self) -> None:
        """Textual's own styles repaint the foreground of the cursor's line and the selection, and so the colours."""
        theme = TextAreaTheme(
            self.app.theme,
            cursor_line_style=Style(),
            selection_style=self._background("selection"),
            bracket_matching_style=Style(bold=True, underline=True),
        )
        self.register_theme(theme)
        self.theme = theme.name

    def on_resize(self) -> None:
        self.call_after_refresh(self._keep_place)
        if not self._is_coloured:
            self.call_after_refresh(self._start_colouring)

    def _start_colouring(self) -> None:
        """From the second frame on: compiling a lexer's patterns would be a tenth of the wait for the first."""
        self._is_coloured = True
        self.redraw()

    def _keep_place(self) -> None:
        if (row := next(iter(self.marks.step.by_row), None)) is not None:
            self.reveal(row)
        else:
            self.scroll_cursor_visible()

    def get_line(self, line_index: int) -> Text:
        line, palette = super().get_line(line_index), DARK if self.app.current_theme.dark else LIGHT
        for start, end, role in self._colours.spans(self.rows, line_index) if self._is_coloured else ():
            line.stylize(palette[str(role)], start, end)
        if self.marks.step.at(line_index, line.plain):
            line.stylize(self._background("step-line"))
        return line

    def render_line(self, y: int) -> Strip:
        strip, row = super().render_line(y), y + self.scroll_offset.y
        if row >= len(self.rows):
            return strip
        cells = self.marks.cells(row, self.rows[row], len(str(len(self.rows))), row == self.cursor_location[0])
        gutter = Strip(Segment(text, self.get_component_rich_style(f"code--{role}")) for text, role in cells)
        return Strip.join([gutter, strip.crop(self.gutter_width)])

    def _background(self, role: str) -> Style:
        return Style(bgcolor=self.get_component_rich_style(f"code--{role}").bgcolor)

    @property
    def _step(self) -> str:
        return "\t" if self.indent_type == "tabs" else " " * self.indent_width

    def _toggle_breakpoint(self, row: int) -> None:
        self.marks.breakpoints ^= {row}
        self.refresh()

    def _break_line(self) -> None:
        start, end = sorted(self.selection)
        before, after = self.rows[start[0]][: start[1]], self.rows[end[0]][end[1] :]
        indent = lines.next_indentation(before, self._step, self._comment_sign)
        closing = f"\n{lines.indentation(before)}" if before.endswith("{") and after.startswith("}") else ""
        self.replace(f"\n{indent}{closing}", start, end, maintain_selection_offset=False)
        self.move_cursor((start[0] + 1, len(indent)))

    def _close_block(self) -> None:
        """A brace that starts a line goes under the line that opened its block."""
        (row, column), end = sorted(self.selection)
        before, depth = self.rows[row][:column], 1
        for line in () if before.strip() else reversed(self.rows[:row]):
            depth += line.count("}") - line.count("{")
            if depth <= 0 or (depth == 1 and line.rstrip().endswith("{") and line.lstrip().startswith("}")):
                self.replace(lines.indentation(line) + "}", (row, 0), end, maintain_selection_offset=False)
                return
        self.replace("}", (row, column), end, maintain_selection_offset=False)

    def _change_selected_rows(self, change: Callable[[list[str]], list[str]]) -> None:
        selection, old = self.selection, self.rows
        (first, _), (last, column) = sorted(selection)
        if last > first and column == 0:  # A selection of whole lines ends at the start of the next.
            last -= 1
        if (new := change(old[first : last + 1])) == old[first : last + 1]:
            return
        self._replace_rows(first, last, new)

        def shifted(row: int, column: int) -> tuple[int, int]:
            return row, column and max(0, column + len(self.rows[row]) - len(old[row]))

        self.selection = Selection(shifted(*selection.start), shifted(*selection.end))

    def _replace_rows(self, first: int, last: int, new: list[str]) -> None:
        self.history.checkpoint()
        self.replace("\n".join(new), (first, 0), (last, len(self.rows[last])))
        self.history.checkpoint()
