"""Finds a device by name or path, and reads its file."""

import difflib
import os
import re
from pathlib import Path

from gputui import limits
from gputui.device.spec import Device
from gputui.device.validation import LONGEST_NAME, BadField, Table, validated
from gputui.files.reading import FileKind
from gputui.files.stored import read_toml, refuse_newer
from gputui.files.text import one_line
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

DEFAULT_DEVICE = "h100"
BUILT_IN = Path(__file__).with_name("gpus")
FORMAT = 1
DEVICE_FILE = FileKind(
    "a device file", Kind.BAD_DEVICE_FILE, limits.DEVICE_FILE_BYTES, "Give a TOML file, saved as plain text."
)
FILLER = re.compile(r"nvidia|geforce|tesla|quadro|gtx|rtx|[\W_]")


def default_device() -> str:
    """`gputui shell` names one for all that runs inside it."""
    return os.environ.get("GPUTUI_DEVICE") or DEFAULT_DEVICE


def device_names() -> list[str]:
    return sorted(path.stem for path in BUILT_IN.glob("*.toml"))


def built_in_devices() -> dict[str, Device]:
    """Oldest generation first."""
    devices = {name: load_device(name) for name in device_names()}
    return dict(sorted(devices.items(), key=lambda named: named[1].compute_capability))


def load_device(name: str = DEFAULT_DEVICE) -> Device:
    """`name` is a built-in device, in any usual spelling, or the path of a device file."""
    path = _built_in(name) or Path(os.path.expanduser(name))
    if not os.path.exists(path) or not name:
        if path.suffix.lower() == ".toml" or len(path.parts) > 1:
            raise Refusal(Problem(Kind.UNKNOWN_DEVICE, f"There is no device file at {name}.", "Check the path."))
        raise Refusal(Problem(Kind.UNKNOWN_DEVICE, f"There is no device named {name}.", _suggestion(name)))
    try:
        return validated(_inherited(path))
    except BadField as error:
        raise DEVICE_FILE.refusal(f"{path} is not a usable device file: {error.cause}.", error.advice) from None


def _built_in(name: str) -> Path | None:
    """Matches the short name or the one that the driver reports."""
    paths, wanted = {_bare(path.stem): path for path in BUILT_IN.glob("*.toml")}, _bare(name)
    if wanted in paths or name.lower().endswith(".toml"):
        return paths.get(wanted)
    return next((path for path in paths.values() if _bare(read_toml(path, DEVICE_FILE)["name"]) == wanted), None)


def _bare(name: str) -> str:
    return FILLER.sub("", name.lower())


def _suggestion(name: str) -> str:
    names = {_bare(each): each for each in device_names()}
    nearest = names[difflib.get_close_matches(_bare(name), names, n=1, cutoff=0)[0]]
    return f"Did you mean {nearest}? The devices are {', '.join(names.values())}."


def _inherited(path: Path) -> Table:
    """A file's fields, over those of its base. A changed device is not the one that was named or checked."""
    own = {"name": one_line(path.stem)[:LONGEST_NAME], "checked": False} | read_toml(path, DEVICE_FILE)
    version = own.get("format")
    refuse_newer(path, version, FORMAT)
    if type(version) is not int or version < 1:
        raise BadField("format is missing or is not a version", f"Make the first line format = {FORMAT}.")
    if (base_name := own.pop("based_on", None)) is None:
        return own
    if not (base := _built_in(str(base_name))):
        raise BadField(f"based_on is {base_name!r}, which is not a built-in device", _suggestion(str(base_name)))
    return _merged(_inherited(base), own)


def _merged(base: Table, own: Table) -> Table:
    tables = [key for key in own if isinstance(own[key], dict) and isinstance(base.get(key), dict)]
    return base | own | {key: base[key] | own[key] for key in tables}
