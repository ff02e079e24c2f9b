"""The tables of a PDF that holds text, found by how its words line up."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from statistics import median
from typing import IO, Any

import pdfplumber

from verify.certified.errors import InputError
from verify.tables.formats.aligned import Word, WordLine, tables_among
from verify.tables.formats.grid import Grid

FORMAT = "a PDF"

MAX_PAGES = 2000
# Of the font's size: a gap that parts two words, and the width of an average character.
WORD_GAP, CHARACTER_WIDTH = 0.15, 0.4


def blocks(file: IO[bytes]) -> Iterator[Grid | str]:
    for library in ("pdfminer", "pdfplumber"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    has_text = False
    with pdfplumber.open(file) as document:  # type: ignore[arg-type]
        if len(document.pages) > MAX_PAGES:
            raise InputError(f"the PDF has {len(document.pages):,} pages, and at most {MAX_PAGES:,} can be read")
        for page in document.pages:
            words = page.extract_words(x_tolerance_ratio=WORD_GAP, char_dir_rotated="btt", line_dir_rotated="ltr")
            has_text = has_text or bool(words)
            turned = [_turned(word) for word in words if not word["upright"]]
            for part in ([word for word in words if word["upright"]], turned):
                for block in tables_among(_lines(part)):
                    yield block if isinstance(block, str) else replace(block, name=f"page {page.page_number}")
            page.close()
    if not has_text:
        raise InputError("the PDF holds no text, as when it is scanned; give the table as text")


def _turned(word: dict[str, Any]) -> dict[str, Any]:
    """A word that runs up the page, as in a sideways table, as if the page were turned."""
    return {"text": word["text"], "x0": -word["bottom"], "x1": -word["top"], "top": word["x0"], "bottom": word["x1"]}


def _lines(words: list[dict[str, Any]]) -> list[WordLine]:
    if not words:
        return []
    size = median(word["bottom"] - word["top"] for word in words) or 1
    width = CHARACTER_WIDTH * size
    lines: list[WordLine] = []
    level = float("-inf")
    for word in sorted(words, key=lambda word: word["bottom"]):
        if word["bottom"] - level > size / 2:
            if word["bottom"] - level > 2 * size:
                lines.append(WordLine(0, []))
            lines.append(WordLine(max((line.number for line in lines[-2:]), default=0) + 1, []))
            level = word["bottom"]
        lines[-1].words.append(Word(word["x0"] / width, word["x1"] / width, word["text"]))
    return [WordLine(line.number, sorted(line.words)) for line in lines]
