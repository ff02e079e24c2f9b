"""Styled text as a reader sees it. Every format gives its visible runs, and only here do they become one string.

Raised text is written as a caret, the text with no space in it, and a space: `30.0^a (16.6, 46.5)`.
A raised and a lowered number together are error bars: `0.350^{+0.137}_{-0.119}`.
"""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

ON_LINE, RAISED, LOWERED = 0, 1, -1
ALIGNMENTS = {"superscript": RAISED, "subscript": LOWERED}  # As Word and Excel name them.
# In place of a picture, or of a glyph with no known meaning. Either may be a minus sign, so neither is dropped.
UNKNOWN = "\ufffd"
# In points. Text that is moved by less still looks as if it stood on the line.
LEAST_RISE, LEAST_DROP = 1.5, 1
TWIP = 1 / 20  # Word measures margins in these.
POINTS_PER_SPACE, MOST_SPACES = 5, 40

# Adobe's Symbol font, by the character that another font has at the same code.
_SYMBOL = dict(
    zip(
        "*-@^~abcdefghijklmnopqrstuvwxyzDFGLPQSWXY¢£¤¥§¨©ª¬\xad®¯°±²³´µ¶·¸¹º»¼¾×",
        "*−≅⊥∼αβχδεφγηιϕκλμνοπθρστυϖωξψζΔΦΓΛΠΘΣΩΞΨ′≤/∞♣♦♥♠←↑→↓°±″≥×∝∂•÷≠≡≈…—·",
        strict=True,
    )
) | {sign: sign for sign in " !#%&()+,./0123456789:;<=>?[]_{|}"}
# Word keeps a symbol font's characters in this private range, and they stay there when text is copied out of it.
_PRIVATE = 0xF000
_FIXED_SPACES = "\u00a0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
_INVISIBLE = "\xad\u034f\u061c\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2061\u2062\u2063"
AS_SEEN: dict[int, str | None] = {
    **dict.fromkeys(map(ord, _INVISIBLE + "\u2066\u2067\u2068\u2069\ufe0e\ufe0f\ufeff")),
    **{_PRIVATE + ord(code): sign for code, sign in _SYMBOL.items()},
}

# While a text is put together, these noncharacters open raised text, open lowered text, and close either.
_UP, _DOWN, _END = "\ufdd0", "\ufdd1", "\ufdd2"
_MARK = f"{_UP}[^{_END}]*{_END}"
_SCRIPT = re.compile(f"([{_UP}{_DOWN}])([^{_END}]*){_END}")
_ERROR = r"([-−–+]? ?[.,·]?[0-9][0-9.,·]* ?%?)"
_BARS = re.compile(f" ?(?:{_UP}{_ERROR}{_END} ?{_DOWN}{_ERROR}{_END}|{_DOWN}{_ERROR}{_END} ?{_UP}{_ERROR}{_END})")
_LISTED_MARKS = re.compile(rf"\[{_MARK}(?:[-–,; ]*{_MARK}){{0,20}}\]|{_MARK}(?:,{_MARK})+")
# What is set small beside a number and is no mark: a spread, or an interval.
_SMALL_PRINT = re.compile(r"±.*|[(\[].*[0-9]\.[0-9].*")
_LENGTH = re.compile(r"(-?[0-9]{0,6}\.?[0-9]{1,20}) *([a-z]*|%)")
# In points, for text of 10 points.
_UNITS = {"pt": 1, "px": 0.75, "em": 10, "rem": 10, "ex": 5, "ch": 5, "pc": 12, "in": 72, "cm": 28, "mm": 2.8, "%": 0.1}


class Run(NamedTuple):
    text: str
    level: int = ON_LINE
    is_white: bool = False


def points(length: str, unit: float = 0) -> float:
    """A length such as `0.5em`, or 0 if it is none. `unit` is that of a bare number."""
    found = _LENGTH.fullmatch(length)
    return float(found[1]) * (_UNITS.get(found[2], 0) if found[2] else unit) if found else 0


def level_of(rise: float) -> int:
    """`rise` is in points."""
    return RAISED if rise >= LEAST_RISE else LOWERED if rise <= -LEAST_DROP else ON_LINE


def indentation(width: float) -> Run:
    return Run("\u00a0" * round(min(width / POINTS_PER_SPACE, MOST_SPACES)))


def in_font(text: str, font: str) -> str:
    """What the font draws for the text."""
    name = font.strip("'\" ").lower()
    if not re.match(r"symbol ?(?:mt)?$|wingdings|webdings|zapf ?dingbats", name):
        return text
    signs = _SYMBOL if name.startswith("symbol") else {}
    codes = (chr(ord(sign) - _PRIVATE) if 0 <= ord(sign) - _PRIVATE < 256 else sign for sign in text)
    return "".join(code if code.isspace() or ord(code) > 255 else signs.get(code, UNKNOWN) for code in codes)


def shown(runs: Iterable[Run]) -> str:
    """The runs on one line. Spaces of a fixed width at its start are its indentation, and any others collapse."""
    runs = list(runs)
    # White figures beside dark ones only line them up. With no dark ones, they stand on a dark ground.
    if any(run.is_white for run in runs) and any(_is_dark_figure(run) for run in runs):
        runs = [Run(" ") if run.is_white and not re.search("[A-Za-z]", run.text) else run for run in runs]
    joined = [
        Run("".join(run.text for run in group), level)
        for level, group in groupby((run for run in runs if run.text), lambda run: run.level)
    ]
    text = "".join(map(_bracketed, joined))
    if text.isascii():
        return " ".join(text.split())
    text = text.translate(AS_SEEN)
    leading = text[: len(text) - len(text.lstrip())]
    indent = sum(space in _FIXED_SPACES for space in leading) + leading.count("\u2003")
    text = " ".join(text.split())
    if _END in text:
        text = _BARS.sub(_error_bars, text)
        text = _LISTED_MARKS.sub(lambda found: _UP + _SCRIPT.sub(r"\2", found[0]) + _END, text)
        text = " ".join(_SCRIPT.sub(_script, text).split())
    return " " * min(indent, MOST_SPACES) + text if text else ""


def _is_dark_figure(run: Run) -> bool:
    return run.level == ON_LINE and not run.is_white and any(map(str.isdigit, run.text))


def whitened(runs: Iterable[Run], is_white: bool) -> Iterable[Run]:
    return (run._replace(is_white=True) for run in runs) if is_white else runs


def _bracketed(run: Run) -> str:
    text = run.text.strip()
    if run.level == ON_LINE or not text:
        return run.text
    return (_UP if run.level == RAISED else _DOWN) + text + _END + (" " if run.text[-1].isspace() else "")


def _error_bars(found: re.Match[str]) -> str:
    up, down = (re.sub("[−–]", "-", bar).replace(" ", "") for bar in (found[1] or found[4], found[2] or found[3]))
    return f"^{{{up}}}_{{{down}}}"


def _script(found: re.Match[str]) -> str:
    text, start, end = found[2], found.start(), found.end()
    before, after = found.string[start - 1 : start], found.string[end : end + 1]
    if not (before or after) and re.search(r"^[^\[]*[0-9]|[a-z]{4}", text):  # The whole cell was moved, or made small.
        return text
    if _SMALL_PRINT.fullmatch(text):
        return f" {text}"
    is_sign = text in "-−–" and after.isdigit() and not before.isalnum()
    is_point = text in ".·" and after.isdigit() and before.isdigit()
    is_index = found[1] == _DOWN and not re.search(r"[0-9)\]%] ?$", found.string[max(start - 2, 0) : start])
    return text if is_sign or is_point or is_index else f"^{text.replace(' ', '')} "
