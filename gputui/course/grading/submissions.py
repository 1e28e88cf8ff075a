"""Finds the students of a class, and each one's programs. A zip is read in place and never unpacked."""

import os
import re
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from msgspec import Struct

from gputui import limits
from gputui.course.format import Language
from gputui.course.format.goals import LANGUAGES
from gputui.course.learning.workspace import COPIES
from gputui.files.encoding import detect_encoding
from gputui.files.reading import in_words
from gputui.files.text import one_line
from gputui.kinds import Kind
from gputui.problem import Problem, Refusal

NEAR_MISSES = {
    ".ipynb": "it is a notebook. Export it as a script, and hand that in",
    **dict.fromkeys((".txt", ".c", ".cpp"), "its name must end in .py or .cu"),
    **dict.fromkeys((".rtf", ".docx", ".pdf"), "it is a document. Hand in the program itself"),
}
"""What students hand in for a program, and should hear about."""
HELPERS = {".h", ".hpp", ".cuh", ".inc", *LANGUAGES}
NOTICED = {*HELPERS, *NEAR_MISSES}
CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
ESCAPING = re.compile(r"^/|^[A-Za-z]:|(^|/)\.\.(/|$)")
UTF8_NAME = 0x800
"""The flag of a zip member whose name is in UTF-8. Without it, the name is in whatever its maker's system used."""
NAME_ENCODINGS = ("utf-8", "gbk", "big5", "shift_jis", "cp949", "cp866", "cp850")


class Unreadable(Exception):
    """Says why, as a sentence for the student."""


class Student(Struct, frozen=True):
    name: str
    path: Path


class Upload(Struct, frozen=True):
    """A file that a student handed in: `path` itself, or its `member` if it is a zip."""

    shown: str
    path: Path
    member: str | None = None

    def read(self) -> bytes:
        try:
            if self.member is None:
                with self.path.open("rb") as file:
                    data = file.read(limits.SOURCE_BYTES + 1)
            else:
                data = _read_member(self.path, self.member)
        except Unreadable:
            raise
        except OSError as error:
            raise Unreadable(f"It cannot be read: {error.strerror or error}.") from None
        except Exception:  # Each of zipfile's decompressors has errors of its own.
            raise Unreadable("The zip is damaged, or has a password.") from None
        if len(data) > limits.SOURCE_BYTES:
            raise Unreadable(f"It is larger than the limit for a program, {in_words(limits.SOURCE_BYTES)}.")
        return data


class Submission(Struct):
    programs: dict[str, dict[Language, Upload]] = {}
    """The student's programs by lesson, then language."""
    helpers: dict[str, Upload] = {}
    """All that a program might include or import, by path."""
    notes: list[str] = []
    """What was left out, and why."""
    damaged: bool = False
    """Some of it could not be opened, so a program that was not found may well be there."""


def students_in(folder: Path, leave_out: Collection[Path] = ()) -> list[Student]:
    """Every entry is a student, even one we cannot open: nobody may drop out of the table unnoticed."""
    advice = "Give a folder that holds a folder or a zip for each student. Unpack a download of the whole class first."
    try:
        skipped = {path.resolve() for path in leave_out}
        paths = sorted(path for path in folder.iterdir() if not _clutter(path.name) and path.resolve() not in skipped)
    except OSError as error:
        raise Refusal(Problem(Kind.BAD_SUBMISSIONS, f"{folder} cannot be listed: {error.strerror}.", advice)) from None
    if not any(path.is_dir() or _is_zip(path) for path in paths):
        raise Refusal(Problem(Kind.BAD_SUBMISSIONS, f"{folder} holds no folders and no zips.", advice))
    names = [_legible(path.stem if _is_zip(path) else path.name) for path in paths]
    seen: Counter[str] = Counter()
    students = []
    for name, path in zip(names, paths, strict=True):
        unique = name
        while seen[unique.casefold()]:  # Feedback is filed by name, on disks that may ignore case.
            seen[name.casefold()] += 1
            unique = f"{name} ({seen[name.casefold()]})"
        seen[unique.casefold()] += 1
        students.append(Student(unique, path))
    return students


def open_submission(path: Path, lessons: Collection[str]) -> Submission:
    """Of several files for a lesson and language, one with its very name counts, then the nearest the top."""
    submission = Submission()
    by_key = {_key(lesson): lesson for lesson in lessons}
    uploads = list(_uploads(path, by_key, submission))
    submission.helpers = {each.shown: each for each in uploads if PurePosixPath(each.shown).suffix.lower() in HELPERS}

    def rank(upload: Upload) -> tuple[bool, int, str]:
        name = PurePosixPath(upload.shown)
        return _lesson_in(name, by_key) not in (None, _key(name.stem)), upload.shown.count("/"), upload.shown

    for upload in sorted(uploads, key=rank):
        name = PurePosixPath(upload.shown)
        key, language = _lesson_in(name, by_key), LANGUAGES.get(name.suffix.lower())
        if language is None:
            if name.suffix.lower() in NEAR_MISSES and (key or _key(name.name.partition(".")[0]) in by_key):
                submission.notes.append(f"{upload.shown} was not graded: {NEAR_MISSES[name.suffix.lower()]}.")
        elif key is None:
            submission.notes.append(f"{upload.shown} is named after no lesson, so it was not graded.")
        elif (first := submission.programs.setdefault(by_key[key], {}).setdefault(language, upload)) is not upload:
            submission.notes.append(f"{upload.shown} was not graded, because {first.shown} was.")
    return submission


def _lesson_in(name: PurePosixPath, keys: Collection[str]) -> str | None:
    """The longest lesson's name that is a word of the file's, as in `2023006_周八_colsum.cu`."""
    stem = _key(name.stem)
    found = (key for key in keys if re.search(rf"(?<![a-z]){re.escape(key)}(?![a-z0-9])", stem))
    return stem if stem in keys else None if COPIES in name.parts else max(found, key=len, default=None)


def _uploads(path: Path, keys: Collection[str], submission: Submission) -> Iterator[Upload]:
    files = _files_under(path, submission) if path.is_dir() else [(path, _legible(path.name))]
    for file, shown in files:
        if _is_zip(file):
            try:
                yield from _members(file, "" if file == path else f"{shown}/", keys, submission)
            except Unreadable as error:
                _damage(submission, f"{shown} was not opened. {error}")
        elif file == path:
            _damage(submission, f"{shown} is neither a folder nor a zip.")
        elif file.suffix.lower() in NOTICED:
            yield Upload(shown, file)


def _files_under(top: Path, submission: Submission) -> Iterator[tuple[Path, str]]:
    count = 0
    for folder, subfolders, names in os.walk(top, onerror=lambda _: _damage(submission, "A folder cannot be read.")):
        subfolders[:] = sorted(
            name for name in subfolders if not _clutter(name) and not os.path.exists(f"{folder}/{name}/pyvenv.cfg")
        )
        for file in (Path(folder, name) for name in sorted(names) if not _clutter(name)):
            shown = "/".join(map(_legible, file.relative_to(top).parts))
            if (count := count + 1) > limits.SUBMISSION_FILES:
                _damage(submission, f"Only the first {limits.SUBMISSION_FILES:,} files were looked at.")
                return
            if file.is_symlink() or not file.is_file():
                submission.notes.append(f"{shown} was refused: it is a link, or no ordinary file.")
            else:
                yield file, shown


def _members(path: Path, prefix: str, keys: Collection[str], submission: Submission) -> Iterator[Upload]:
    try:
        if path.stat().st_size > limits.ZIP_BYTES:
            raise Unreadable(f"It is larger than the limit for a zip, {in_words(limits.ZIP_BYTES)}.")
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        raise Unreadable("It is damaged, or is not a zip.") from None
    if len(members) > limits.SUBMISSION_FILES:
        raise Unreadable(f"It holds more than {limits.SUBMISSION_FILES:,} files.")
    for member in members:
        name = _member_name(member, keys)
        if ESCAPING.search(name):
            submission.notes.append(f"{prefix}{name} was refused: its path leads out of the zip.")
        elif not name.endswith("/") and not any(map(_clutter, (parsed := PurePosixPath(name)).parts)):
            if parsed.suffix.lower() in NOTICED:
                yield Upload(f"{prefix}{parsed}", path, member.filename)
            elif parsed.suffix.lower() == ".zip":
                _damage(submission, f"{prefix}{parsed} was not opened: it is a zip inside a zip.")


def _member_name(member: zipfile.ZipInfo, keys: Collection[str]) -> str:
    """Where the zip does not say how a name is encoded, a reading that names a lesson is the right one."""
    readings = []
    if not member.flag_bits & UTF8_NAME:
        for encoding in NAME_ENCODINGS:
            with suppress(UnicodeError):
                readings.append(member.orig_filename.encode("cp437").decode(encoding))
    names = [one_line(name.replace("\\", "/")) for name in (*readings, member.filename)]
    return next((name for name in names if _lesson_in(PurePosixPath(name), keys)), names[0])


def _read_member(path: Path, name: str) -> bytes:
    with zipfile.ZipFile(path) as archive:
        member = archive.getinfo(name)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # The rest inflate without bound.
            raise Unreadable("It is compressed in an unusual way. Zip it again with the standard method, Deflate.")
        with archive.open(member) as file:
            return file.read(limits.SOURCE_BYTES + 1)


def _damage(submission: Submission, note: str) -> None:
    submission.damaged = True
    submission.notes.append(note)


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().replace("_", "-")


def _legible(name: str) -> str:
    """A name that was unpacked from a foreign zip may not be UTF-8."""
    try:
        name.encode()
    except UnicodeEncodeError:
        data = os.fsencode(name)
        name = detect_encoding(data).decode(data)
    return unicodedata.normalize("NFC", one_line(name)).replace("\\", "_") or "_"


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def _clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in CLUTTER
