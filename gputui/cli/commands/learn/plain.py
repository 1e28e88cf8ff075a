"""Lesson mode without the screen. Each deed returns the exit status."""

import sys
from collections.abc import Iterator

from rich.cells import cell_len

from gputui.cli.terminal import Terminal, tell
from gputui.course.checking.verdict import Verdict
from gputui.course.format import Lesson
from gputui.course.format.labels import label
from gputui.course.learning.checklist import SIGNS, headline, items_of, lettered, payoff
from gputui.course.learning.workspace import COPIES, Workspace
from gputui.files.text import one_line
from gputui.status import FAILED


def list_lessons(workspace: Workspace, current: Lesson) -> int:
    lessons, chapter = workspace.course.lessons, ""
    names, titles = max(len(each.id) for each in lessons), max(cell_len(one_line(each.title)) for each in lessons)
    lines = [one_line(each) for each in (workspace.course.title, workspace.course.notice) if each]
    for number, lesson in enumerate(lessons, 1):
        if lesson.chapter != chapter:
            lines += ["", one_line(chapter := lesson.chapter)]
        (sign, words), title = workspace.standing(lesson), one_line(lesson.title)
        row = f"{sign} {number:>2}  {lesson.id:<{names}}  {title}{' ' * (titles - cell_len(title))}  {words}"
        lines.append(f"{'>' if lesson is current else ' '} {row}".rstrip())
    tell(*lines, "", tally(workspace))
    return 0


def show(workspace: Workspace, lesson: Lesson) -> int:
    source, text = workspace.begin(lesson), workspace.text(lesson).strip()
    tell(text if text.startswith("# ") else f"# {lesson.title}\n\n{text}", "")
    if prediction := lesson.prediction:
        choices = (f"  {letter}) {choice}" for letter, choice in lettered(prediction).items())
        tell(label("Predict, before you run it: {question}", question=prediction.question), *choices, "")
    tell(f"{label('Goals')}:", *_checklist(lesson, None), "", label("Your program is {path}", path=source.path))
    return 0


def check_goals(workspace: Workspace, lesson: Lesson) -> int:
    from gputui.course.checking.check import check
    from gputui.course.checking.reference import time_before

    source = workspace.begin(lesson)
    number, title, language = workspace.number(lesson), one_line(lesson.title), workspace.language_of(lesson)
    tell(label("Lesson {number}, {title}: checking {path}", number=number, title=title, path=source.path))
    verdict = check(lesson, source, workspace.course.seed)
    for problem in verdict.problems:
        Terminal().show_problem(problem, source)
    tell(*_checklist(lesson, verdict), f"{label('Goals')}: {headline(verdict)}.")
    if verdict.passed:
        workspace.note_pass(lesson, language, verdict.us, verdict.medal)
        before, best = time_before(lesson, language, workspace.course.seed), workspace.record(lesson).best_us
        tell(*payoff(lesson, verdict, before, best.get(language)))
        tell(*_reward(workspace, lesson))
    elif lesson.hints:
        tell(label("The same command with --hint in place of --check gives a hint."))
    return 0 if verdict.passed else FAILED


def _reward(workspace: Workspace, lesson: Lesson) -> Iterator[str]:
    if prediction := lesson.prediction:
        answer = label("The answer: {choice}", choice=prediction.choices[prediction.answer])
        yield f"\n{prediction.question}\n{answer}\n{prediction.why}".rstrip()
    if lesson.takeaway:
        yield f"\n{lesson.takeaway.strip()}"
    yield ""
    if solution := workspace.solution(lesson):
        yield from (label("One solution is {path}", path=solution.path), workspace.solution_diff(lesson), "")
    if following := workspace.neighbour(lesson, 1):
        yield label("Next is lesson {number}, {name}.", number=workspace.number(following), name=following.id)


def hint(workspace: Workspace, lesson: Lesson) -> int:
    if not lesson.hints:
        tell(f"The lesson {lesson.id} has no hints.")
        return 0
    workspace.take_hint(lesson)
    for number, text in enumerate(workspace.hints(lesson), 1):
        tell(f"{label('Hint {number} of {all}', number=number, all=len(lesson.hints))}: {text}")
    return 0


def reset(workspace: Workspace, lesson: Lesson, agreed: bool) -> int:
    path = workspace.path(lesson)
    if not agreed:
        tell(f"Start {path} again? A copy of yours goes to the folder {COPIES}. [y/N]")
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            tell("Nothing was changed. --yes resets without asking.")
            return FAILED
    copy = workspace.reset(lesson)
    tell(f"{path} is the starter again." + (f" Yours is kept as {copy}" if copy else ""))
    return 0


def _checklist(lesson: Lesson, verdict: Verdict | None) -> Iterator[str]:
    for item in items_of(lesson, verdict):
        yield f"  {SIGNS[item.state]} {item.text}"
        yield from (f"      {line}" for line in item.detail.splitlines())


def tally(workspace: Workspace) -> str:
    passed = label("{done} of {all} passed", done=workspace.finished, all=len(workspace.course.lessons))
    return f"{passed}. {label('Your programs are in {folder}', folder=workspace.folder.absolute())}"
