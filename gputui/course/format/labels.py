"""gputui's own words in lesson mode, in the learner's language. `labels.zh.toml` has each phrase in Chinese."""

import tomllib
from pathlib import Path

from gputui.course.format.files import localised

_phrases: dict[str, str] = {}


def use(locale: str | None) -> None:
    path = localised(Path(__file__).with_suffix(".toml"), locale)
    _phrases.clear()
    _phrases.update(tomllib.loads(path.read_text(encoding="utf-8")) if path else {})


def label(phrase: str, /, **values: object) -> str:
    return _phrases.get(phrase, phrase).format(**values)
