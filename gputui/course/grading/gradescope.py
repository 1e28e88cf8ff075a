"""A Gradescope autograder: the zip that holds it, and, as `python -m`, what its `run_autograder` runs."""

import io
import json
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from gputui.course.authoring.export import course_files
from gputui.course.checking.verdict import ProcessLimits
from gputui.course.format import Course, Lesson, load_course
from gputui.course.format.versions import Versions, check_pins, installed_versions
from gputui.course.grading.marks import Mark, Marker, points_of
from gputui.course.grading.reports import explanation, footer
from gputui.course.grading.submissions import Submission, open_submission
from gputui.files.atomic import cannot_write, write_atomically
from gputui.files.trees import File, already_there, files_in
from gputui.folders import PACKAGE
from gputui.limits import MIB
from gputui.problem import Refusal

SETUP = """\
#!/usr/bin/env bash
# Gradescope runs this once, to build its image. The image's own Python may be too old, so uv supplies one.
set -euo pipefail
root="${{AUTOGRADER_ROOT:-/autograder}}"
python3 -m pip install --target "$root/uv" uv
"$root/uv/bin/uv" venv --python {python} "$root/venv"
"$root/uv/bin/uv" pip install --python "$root/venv/bin/python" --compile-bytecode -r "$root/source/requirements.txt"

# A first run sets up the C library, which no student's time limit should pay for.
export PYTHONPATH="$root/source/library" GPUTUI_CACHE="${{GPUTUI_CACHE:-$root/cache}}"
"$root/venv/bin/python" -P -m gputui run "$root/source/warm.{suffix}"
"""
RUN = """\
#!/usr/bin/env bash
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"
export PYTHONPATH="$root/source/library" GPUTUI_CACHE="${GPUTUI_CACHE:-$root/cache}"
exec "$root/venv/bin/python" -P -m gputui.course.grading.gradescope "$root"
"""
WARM_UPS = {
    "py": "from numba import cuda\n",
    "cu": "#include <iostream>\n__global__ void nothing() {}\nint main() { nothing<<<1, 1>>>(); std::cout.flush(); }\n",
}
NOT_FOR_GRADING = ("lessons", "kernels", "docs")
MINUTES, MEMORY_BYTES = 10, 600 * MIB
"""Gradescope's defaults are 10 minutes and 768 MB, of which the grader itself needs some."""
SPARE_SECONDS = 30


class Assignment(Struct, frozen=True):
    lessons: list[str]
    seed: int
    limits: ProcessLimits
    format: int = 1
    minutes: float = MINUTES
    """What Gradescope allows the whole autograder."""


def write_bundle(course: Course, assignment: Assignment, path: Path) -> None:
    versions = installed_versions()
    check_pins(course, versions)
    bundle = io.BytesIO()
    with zipfile.ZipFile(bundle, "w") as archive:
        for name, data in _bundle_files(course, assignment, versions):
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the permissions count.
            member.external_attr = (0o100755 if name in ("setup.sh", "run_autograder") else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    try:
        with path.open("xb") as file:
            file.write(bundle.getvalue())
    except FileExistsError:
        raise already_there(path) from None
    except OSError as error:
        raise cannot_write(path, error.strerror) from None


def run_autograder(root: Path) -> None:
    """The file is whole after each lesson, so whatever stops the rest leaves their marks."""
    start, path = time.monotonic(), root / "results" / "results.json"
    try:
        for results in _grade(root):
            path.parent.mkdir(exist_ok=True)
            results["execution_time"] = round(time.monotonic() - start)
            write_atomically(path, [json.dumps(results, indent=1).encode()])
    except Refusal as refusal:  # No score at all: Gradescope then reports a failed autograder, and not a zero.
        path.unlink(missing_ok=True)
        sys.exit(f"{refusal.problem.message} {refusal.problem.advice}")


def _bundle_files(course: Course, assignment: Assignment, versions: Versions) -> Iterator[File]:
    in_c = any("cuda" in lesson.languages for lesson in course.lessons if lesson.id in assignment.lessons)
    suffix = "cu" if in_c else "py"
    yield "setup.sh", SETUP.format(python="{}.{}".format(*sys.version_info), suffix=suffix).encode()
    yield "run_autograder", RUN.encode()
    yield f"warm.{suffix}", WARM_UPS[suffix].encode()
    yield "requirements.txt", "".join(f"{line}\n" for line in _requirements(versions, in_c)).encode()
    yield "assignment.json", msgspec.json.encode(assignment)
    yield from ((f"course/{name}", data) for name, data in course_files(course, assignment.seed, assignment.lessons))
    for file in files_in(PACKAGE):  # The very gputui that the teacher checked the course with.
        if (inside := file.relative_to(PACKAGE)).parts[0] not in NOT_FOR_GRADING:
            yield f"library/gputui/{inside.as_posix()}", file.read_bytes()
    about = f"Metadata-Version: 2.1\nName: gputui\nVersion: {versions.gputui}\n"
    yield f"library/gputui-{versions.gputui}.dist-info/METADATA", about.encode()


def _requirements(versions: Versions, in_c: bool) -> Iterator[str]:
    """Those that can move a figure are held at the teacher's versions."""
    for line in metadata.requires("gputui") or ():
        requirement, _, condition = line.partition(";")
        if "extra" not in condition:
            yield line
        elif in_c and "cuda-c" in condition:
            yield requirement.strip()
    yield from (f"{name}=={version}" for name, version in versions.libraries.items() if in_c or name != "ziglang")


def _grade(root: Path) -> Iterator[dict[str, object]]:
    course, versions = load_course(root / "source" / "course"), installed_versions()
    check_pins(course, versions)
    assignment = msgspec.json.decode((root / "source" / "assignment.json").read_bytes(), type=Assignment)
    lessons = [lesson for lesson in course.lessons if lesson.id in assignment.lessons]
    submission = open_submission(root / "submission", [lesson.id for lesson in course.lessons])
    for marks in _mark_in_time(lessons, submission, assignment, versions):
        yield {
            "output": "\n".join([*submission.notes, footer(versions)]),
            "output_format": "text",
            "test_output_format": "text",
            "test_name_format": "text",
            "extra_data": msgspec.to_builtins(versions),
            "tests": [_test(lesson, marks[lesson.id]) for lesson in lessons],
        }


def _mark_in_time(
    lessons: list[Lesson], submission: Submission, assignment: Assignment, versions: Versions
) -> Iterator[dict[str, Mark]]:
    """Each lesson first gets its share of the time. Those that needed more then share what is left."""
    deadline = time.monotonic() + assignment.minutes * 60 - SPARE_SECONDS
    marks = dict.fromkeys((lesson.id for lesson in lessons), Mark("timed-out", remarks=("Grading ended before it.",)))
    allowed = dict.fromkeys(marks, 0.0)
    yield marks
    with tempfile.TemporaryDirectory() as records:
        for _ in range(2):
            waiting = [lesson for lesson in lessons if marks[lesson.id].status == "timed-out"]
            for left, lesson in zip(range(len(waiting), 0, -1), waiting, strict=True):
                seconds = min(assignment.limits.seconds, (deadline - time.monotonic()) / (left + 1))
                if seconds > allowed[lesson.id]:
                    allowed[lesson.id], limits = seconds, replace(assignment.limits, seconds=seconds, in_turn=True)
                    marks[lesson.id] = Marker([lesson], assignment.seed, limits, versions, Path(records)).mark(
                        lesson, submission
                    )
                    yield marks


def _test(lesson: Lesson, mark: Mark) -> dict[str, object]:
    return {
        "name": f"{lesson.title} ({mark.file or lesson.id})",
        "score": mark.earned,
        "max_score": points_of(lesson),
        "status": "passed" if mark.status == "passed" else "failed",
        "output": explanation(mark),
    }


if __name__ == "__main__":
    run_autograder(Path(sys.argv[1]))
