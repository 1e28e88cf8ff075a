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

from gputui.course.authoring.export import course_files
from gputui.course.checking.verdict import ProcessLimits
from gputui.course.format import Course, Lesson, load_course
from gputui.course.grading.marks import Mark, Marker, points_of
from gputui.course.grading.reports import explanation, footer
from gputui.course.grading.submissions import open_submission
from gputui.course.grading.versions import Versions, check_pins, installed_versions
from gputui.files.atomic import cannot_write
from gputui.files.trees import File, already_there, files_in
from gputui.folders import PACKAGE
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
NOT_FOR_GRADING = ("lessons", "kernels")


class Assignment(Struct, frozen=True):
    lessons: list[str]
    seed: int
    limits: ProcessLimits
    format: int = 1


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
    start = time.monotonic()
    try:
        results = _grade(root)
    except Refusal as refusal:  # No score at all: Gradescope then reports a failed autograder, and not a zero.
        sys.exit(f"{refusal.problem.message} {refusal.problem.advice}")
    results["execution_time"] = round(time.monotonic() - start)
    (root / "results").mkdir(exist_ok=True)
    (root / "results" / "results.json").write_text(json.dumps(results, indent=1), encoding="utf-8")


def _bundle_files(course: Course, assignment: Assignment, versions: Versions) -> Iterator[File]:
    in_c = any("cuda" in lesson.languages for lesson in course.lessons if lesson.id in assignment.lessons)
    suffix = "cu" if in_c else "py"
    yield "setup.sh", SETUP.format(python="{}.{}".format(*sys.version_info), suffix=suffix).encode()
    yield "run_autograder", RUN.encode()
    yield f"warm.{suffix}", WARM_UPS[suffix].encode()
    yield "requirements.txt", "".join(f"{line}\n" for line in _requirements(versions, in_c)).encode()
    yield "assignment.json", msgspec.json.encode(assignment)
    yield from ((f"course/{name}", data) for name, data in course_files(course, for_students=False))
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


def _grade(root: Path) -> dict[str, object]:
    course, versions = load_course(root / "source" / "course"), installed_versions()
    check_pins(course, versions)
    assignment = msgspec.json.decode((root / "source" / "assignment.json").read_bytes(), type=Assignment)
    lessons = [lesson for lesson in course.lessons if lesson.id in assignment.lessons]
    submission = open_submission(root / "submission", [lesson.id for lesson in course.lessons])
    with tempfile.TemporaryDirectory() as records:
        marker = Marker(lessons, assignment.seed, assignment.limits, versions, Path(records))
        marks = [marker.mark(lesson, submission) for lesson in lessons]  # In turn: a container has few cores.
    return {
        "output": "\n".join([*submission.notes, footer(versions)]),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "extra_data": msgspec.to_builtins(versions),
        "tests": [_test(lesson, mark) for lesson, mark in zip(lessons, marks, strict=True)],
    }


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
