import runpy
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_the_list_of_lessons_is_up_to_date():
    syllabus = runpy.run_path(str(DOCS / "make_syllabus.py"))["syllabus"]
    assert (DOCS / "syllabus.md").read_text(encoding="utf-8") == syllabus()
