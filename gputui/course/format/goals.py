"""What a lesson asks of a program, as `lesson.toml` states it."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from math import inf
from pathlib import PurePath
from typing import Annotated, Literal, TypeVar

from msgspec import Meta

from gputui.course.format.files import Name, TomlTable
from gputui.course.format.measures import MEASURES, TIME_MULTIPLE
from gputui.kinds import AdviceKind
from gputui.reports.advice.kernels import RULES

Language = Literal["python", "cuda"]
SUFFIXES: dict[Language, str] = {"python": ".py", "cuda": ".cu"}
LANGUAGES = {suffix: language for language, suffix in SUFFIXES.items()}
NotNegative = Annotated[float, Meta(ge=0, le=1e9)]
Value = TypeVar("Value", str, float)
Bound = Annotated[float, Meta(ge=0, le=1e30)]
ADVICE = (
    *RULES,
    *(AdviceKind.UNSYNCHRONISED_TIMING, AdviceKind.TIMED_FIRST_CALL),
    *(AdviceKind.IMPLICIT_COPIES, AdviceKind.COPIES_IN_A_LOOP, AdviceKind.PAGEABLE_COPIES, AdviceKind.LAUNCH_OVERHEAD),
)


def written_in(path: str) -> Language:
    return LANGUAGES.get(PurePath(path).suffix.lower(), "python")


class BaseGoal(TomlTable, frozen=True, kw_only=True, tag_field="kind"):
    id: Name
    text: str = ""
    points: NotNegative = 1


class ResultsGoal(BaseGoal, frozen=True, kw_only=True, tag="results"):
    text: str = "The results are right at every size"
    rtol: NotNegative = 1e-5
    atol: NotNegative = 1e-6


class Clean(BaseGoal, frozen=True, kw_only=True, tag="clean"):
    text: str = "The checker finds no bug"


class Budget(BaseGoal, frozen=True, kw_only=True, tag="budget"):
    text: str
    measure: str
    at_most: Bound | dict[Language, Bound] | None = None
    at_least: Bound | dict[Language, Bound] | None = None
    no_credit_at: Bound | None = None
    """Between the bound and this, the points fall evenly to none."""
    device: str = ""
    """A whole program is run on this one too, for this goal alone."""

    def __post_init__(self) -> None:
        _check_known("measure", self.measure, [*MEASURES, TIME_MULTIPLE])
        if self.at_most is None and self.at_least is None:
            raise ValueError("A budget needs `at_most` or `at_least`")
        _check_both_languages(at_most=self.at_most, at_least=self.at_least)
        if self.no_credit_at is not None and not all(self.excess(self.no_credit_at, each) for each in SUFFIXES):
            raise ValueError("`no_credit_at` must lie outside the budget")

    def bounds(self, language: Language) -> tuple[float, float]:
        least = -inf if self.at_least is None else in_language(self.at_least, language)
        return least, inf if self.at_most is None else in_language(self.at_most, language)

    def excess(self, value: float, language: Language) -> float:
        """How far `value` lies above the budget, or, if negative, below it."""
        least, most = self.bounds(language)
        return value - min(max(value, least), most)

    def credit(self, value: float, language: Language) -> float:
        """The share of its points that `value` earns."""
        excess = self.excess(value, language)
        worst = 0 if self.no_credit_at is None else self.excess(self.no_credit_at, language)
        return max(0, 1 - excess / worst) if excess * worst > 0 else float(not excess)


class Prints(BaseGoal, frozen=True, kw_only=True, tag="prints"):
    text: str
    pattern: str | dict[Language, str]

    def __post_init__(self) -> None:
        _check_both_languages(pattern=self.pattern)
        for language in SUFFIXES:
            try:
                re.compile(in_language(self.pattern, language))
            except (re.error, OverflowError, RecursionError) as error:
                raise ValueError(f"`pattern` is not a regular expression: {error}") from None


class NoAdvice(BaseGoal, frozen=True, kw_only=True, tag="no-advice"):
    text: str
    advice: str

    def __post_init__(self) -> None:
        _check_known("advice", self.advice, ADVICE)


Goal = ResultsGoal | Clean | Budget | Prints | NoAdvice


def in_language(value: Value | dict[Language, Value], language: Language) -> Value:
    return value[language] if isinstance(value, dict) else value


def lacks_a_language(value: object) -> bool:
    """Whether it differs by language, but is not given for each."""
    return isinstance(value, dict) and len(value) < len(SUFFIXES)


def _check_known(field: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        nearest = get_close_matches(name, known, n=1, cutoff=0)[0]
        raise ValueError(f"There is no `{field}` named {name!r}. Did you mean {nearest}?")


def _check_both_languages(**fields: object) -> None:
    for name, value in fields.items():
        if lacks_a_language(value):
            raise ValueError(f"`{name}` needs a value for both `python` and `cuda`")
