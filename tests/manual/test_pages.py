"""The pages hold together, and no code block goes untested."""

import re

import pytest
from pages import BLOCKS, FENCE, PAGES, ROOT

LINK = re.compile(r"\]\(([^)#]*)(?:#([^)]*))?\)")


def prose(page):
    return FENCE.sub("", page.read_text())


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    found = LINK.findall(re.sub(r"`[^`\n]*`", "", prose(page)))
    own = [(path, anchor) for path, anchor in found if "://" not in path]
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in own]


def test_every_block_is_run_or_checked():
    assert len(BLOCKS) > 40
    assert [f"{block.page.name}:{block.line}" for block in BLOCKS if block.use is None] == []
    stray = re.compile(r"```|~~~|\n\n(    |\t)")
    assert [page.name for page in PAGES if stray.search(prose(page))] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_link_or_path_is_dead(page):
    assert [path for path, _ in links(page) if not path.exists()] == []
    assert [(path.name, at) for path, at in links(page) if at and at not in anchors(path)] == []
    folders = "bench|cli|docs|engine|examples|kernels|python|scripts|tests"
    paths = re.findall(rf"`((?:{folders})/[\w./-]*)[` ]", prose(page))
    paths += [f"engine/include/{name}" for name in re.findall(r"`<(ogive/\S+)>`", prose(page))]
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_leads_to_every_page():
    readme, *others = PAGES
    assert set(others) - {path for path, _ in links(readme)} == set()


def test_the_changelog_has_this_version():
    (version,) = re.findall(r"project\(ogive VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    assert f"\n## {version} - " in (ROOT / "CHANGELOG.md").read_text()
