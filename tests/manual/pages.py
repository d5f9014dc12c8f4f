"""The manual's code blocks and tables, and the way in which each block is tested."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^ *(```|~~~)([^\n]*)\n(.*?)^ *\1\n", re.M | re.S)

# A use, its languages, and a pattern that its text matches. The first that fits counts, and the
# tests take their blocks by these names.
USES = [
    ("shell", "sh", ""),
    ("python", "python", ""),
    ("solver", "cpp diff", r"\A(//|---) engine/"),
    ("program", "c cpp", r"\bmain\("),
    ("ranks", "c cpp cmake", r"(?i)\bmpi"),
    ("fragment", "cpp cmake", ""),
    ("model", "json", '"ogive-model"'),
    ("synopsis", "text", r"\Aogive train +DATA"),
    ("stray word", "text", r"\Asales\.csv:\d+:"),
    ("own objective", "text", r"\Astart +squared"),
]


class Block(NamedTuple):
    page: Path
    line: int
    language: str
    text: str
    use: str | None


def _blocks_of(page):
    source, last = page.read_text(), None
    for found in FENCE.finditer(source):
        language, text = found[2] or "text", found[3]
        fitting = (
            use for use, kinds, sign in USES if language in kinds.split() and re.search(sign, text)
        )
        follows = last in ("shell", "python") and language in ("text", "json")
        last = next(fitting, "output" if follows else None)
        yield Block(page, source.count("\n", 0, found.start()) + 1, language, text, last)


BLOCKS = [block for page in PAGES for block in _blocks_of(page)]


def texts(use, language):
    found = [block.text for block in BLOCKS if (block.use, block.language) == (use, language)]
    assert found, f"the manual has no {language} block for {use}"
    return found


def table(page, header):
    """The cells of the rows under the line that starts with `header`, without their backticks."""
    lines = (ROOT / "docs" / page).read_text().partition(f"\n{header}")[2].split("\n\n")[0]
    rows = [line.split("|")[1:-1] for line in lines.splitlines()[2:]]
    assert rows
    return [[cell.strip(" `") for cell in row] for row in rows]
