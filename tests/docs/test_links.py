import re

import pytest
from manual import PAGES, ROOT, prose


def links_of(text):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(text)))


def anchors_of(text):
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(text))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors_of(target.read_text(encoding="utf-8")))


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    links = [link for link in links_of(PAGES[page]) if not link.startswith("https://")]
    assert [link for link in links if not leads_somewhere(ROOT / page, link)] == []


def test_the_readme_lists_every_page():
    assert set(PAGES) - set(links_of(PAGES["README.md"])) == {"README.md"}
