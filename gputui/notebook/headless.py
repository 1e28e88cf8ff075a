"""An IPython with no screen: it prints what Jupyter would show as text, and leaves failures to its caller."""

import os
import shutil
import subprocess
import sys
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from gputui import folders
from gputui.files.source import Source
from gputui.notebook import timing
from gputui.notebook.cells import Cells
from gputui.notebook.commands import Commands
from gputui.notebook.magics import Magics
from gputui.runtime.runtime import Runtime


class _Results(DisplayHook):
    def write_output_prompt(self) -> None:
        """A result is printed bare."""

    def write_format_data(self, format_dict: dict[str, str], md_dict: Any = None) -> None:
        print(format_dict.get("text/plain", ""))


class _Shell(InteractiveShell):
    def system(self, command: str) -> None:
        """The command has our streams, as it would in a script."""
        sys.stdout.flush()
        bash = shutil.which("bash") if sys.platform != "win32" else None
        self.user_ns["_exit_code"] = subprocess.call(command, shell=True, executable=bash)

    def _nothing(self, *arguments: Any, **options: Any) -> None:
        pass

    enable_gui = showtraceback = showsyntaxerror = showindentationerror = show_usage_error = _nothing


class Session:
    def __init__(self, runtime: Runtime) -> None:
        os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"  # So that no window waits to be closed.
        (home := folders.cache() / "ipython").mkdir(parents=True, exist_ok=True)
        config = Config(HistoryManager={"enabled": False}, DisplayFormatter={"active_types": ["text/plain"]})
        options = {"ipython_dir": str(home), "displayhook_class": _Results, "colors": "nocolor", "separate_in": ""}
        self._shell = shell = _Shell.instance(config=config, display_page=True, **options)
        shell.extension_manager.load_extension = _quietly(shell.extension_manager.load_extension)
        self._cells = Cells(shell)
        Commands(shell, runtime, installs=False)
        Magics(shell, runtime, self._cells)
        timing.install(runtime)

    def run(self, cell: Source) -> BaseException | None:
        self._cells.begin(cell)
        result = self._shell.run_cell(cell.text, store_history=True)
        error: BaseException | None = result.error_before_exec or result.error_in_exec
        return error


def _quietly(load: Any) -> Any:
    """A notebook that was written for a live session loads gputui, which is there already."""
    return lambda name: None if name == "gputui" else load(name)
