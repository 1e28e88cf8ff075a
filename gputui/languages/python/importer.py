"""Supplies `numba.cuda`, `cupy` and their submodules, ahead of Numba's own and of any that are installed."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from numba import config

from gputui.languages.python.host_api.errors import carrying
from gputui.languages.python.host_api.session import host_call

TABLES = {"numba.cuda": ".exports", "cupy": ".cupy.exports", "cupyx": ".cupy.exports"}
"""Each has `has_module`, `missing_module`, `names_in` and `find`."""


def table_for(name: str) -> str | None:
    return next((table for root, table in TABLES.items() if f"{name}.".startswith(f"{root}.")), None)


class CudaImporter(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if not (table := table_for(name)):
            return None
        exports = host_call(import_module)(table, __package__)
        if not exports.has_module(name):
            missing = ModuleNotFoundError(f"No module named {name!r}", name=name)
            raise carrying(missing, vars(exports.missing_module(name))["problem"])
        return ModuleSpec(name, self, loader_state=exports, is_package=True)

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        name, exports = module.__name__, module.__spec__.loader_state
        if name == "numba.cuda":
            _read_the_environment_again()

        def look_up(attribute: str) -> Any:
            if exports.has_module(f"{name}.{attribute}"):
                return import_module(f"{name}.{attribute}")
            value = vars(module)[attribute] = exports.find(name, attribute)
            return value

        names = exports.names_in(name)
        vars(module).update(__getattr__=look_up, __dir__=lambda: sorted({*names, *vars(module)}), __all__=names)


def install() -> None:
    sys.meta_path.insert(0, CudaImporter())


def _read_the_environment_again() -> None:
    """Numba was imported before the program began, and programs set its variables just before their imports."""
    os.environ.pop("NUMBA_ENABLE_CUDASIM", None)
    config.reload_config()
