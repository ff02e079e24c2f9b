"""Reading a paper's file. It is data: nothing in it is run, and any fault in it is one line."""

import hashlib
import os
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from itertools import count
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from proofs import registry
from proofs.claims import ClaimError, read, read_expression
from proofs.claims.definitions import define
from proofs.claims.names import Definition
from proofs.prover.hints import read_hints
from verify.audit.entries import Entry, Paper
from verify.audit.results import VERDICTS, Source
from verify.certified.errors import InputError
from verify.certified.inputs import digit_count, shown
from verify.tables.layout.cells import read_printed
from verify.tables.settings import ROLES, Options
from verify.workers.limits import time_limit

SHIPPED = Path(__file__).parent / "papers"
MOST_BYTES, MOST_ENTRIES, LONGEST_ID = 10**7, 10_000, 100

_TEXT, _LIST, _FLAG = "text in quotes", "text in quotes, or a list of such", "true or false"
_TOP = ("title", "source", "define", "claim", "number", "table")
_COMMON = dict.fromkeys(("id", "section", "where", "text", "note", "expect"), _TEXT) | {"main": _FLAG, "omits": _LIST}
_OPTIONS = dict.fromkeys((*ROLES, "rtol", "decimal", "encoding", "sheet", "digits"), _TEXT) | {"fill": _FLAG}
_KEYS = {
    "claim": {"statement": _TEXT, "assume": _FLAG, "timeout": _TEXT}
    | dict.fromkeys(("given", "integers", "using", "hints"), _LIST),
    "number": {"value": _TEXT, "printed": _TEXT, "timeout": _TEXT},
    "table": {"file": _TEXT, **_OPTIONS, "prior": _LIST},
}
# These name Python, or tie a verdict to words that nothing checks.
_SHIPPED_ONLY = {"evidence": _LIST, "also": _LIST, "remark": _TEXT}
_HEADING = re.compile(rf"^[ \t]*\[\[[ \t]*({'|'.join(_KEYS)})[ \t]*\]\]", re.MULTILINE)
_SLIPS = {
    "^```": "delete the lines of backticks",
    "[“”‘’]": "use straight quotation marks",
    r"\\": "text with a backslash goes in single quotes",
    r"^\s*\w+\(.*\)\s*=": "put a definition's name in quotes",
    r"""^\s*\w+\s*=\s*[^\s"'\[]""": "put text in quotes",
}


def load(path: Path, key: str = "") -> Paper:
    """Only a shipped paper has a `key`, which becomes the first part of its ids."""
    with _blaming(str(path)):
        content = _content_of(path)
        text = _text_of(content)
        data = _parsed(text)
        _refuse_unknown(data, _TOP)
        title, citation = (_typed(name, data.get(name, ""), _TEXT) for name in ("title", "source"))
        notation = _notation(data.get("define", {}))
        defined = define(notation)
        entries: dict[str, Entry] = {}
        section = ""
        for kind, place, fields in _in_order(data, text):
            with _blaming(f"{kind} {shown(fields['id']) if 'id' in fields else f'number {place}'}"):
                entry = _entry(kind, fields, key, path.parent, defined, entries)
            section = entry.section or section
            entries[entry.id] = replace(entry, section=section)
        if not entries:
            raise InputError("it has no [[claim]], [[number]] or [[table]], so there is nothing to check")
    digest = hashlib.sha256(content).hexdigest()
    source = Source(key, title or path.name, citation, tuple(notation.items()), path.name, digest)
    return Paper(source, tuple(entries.values()))


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except (InputError, ClaimError) as error:
        raise InputError(f"{place}: {error}") from None


def _content_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(error.strerror) from None
    if len(content) > MOST_BYTES:
        raise InputError(f"it is too long; the limit is {MOST_BYTES:,} bytes")
    return content


def _text_of(content: bytes) -> str:
    # A guess among the older encodings could change a sign in a formula.
    if (text := from_bytes(content, cp_isolation=["utf_8", "utf_16"], threshold=100).best()) is None:
        raise InputError("it is not UTF-8 text; save it as UTF-8")
    # Text copied from a web page has no-break spaces, which TOML does not count as spaces.
    return re.sub("\r\n?", "\n", str(text)).replace("\N{NO-BREAK SPACE}", " ")


def _parsed(text: str) -> dict[str, Any]:
    try:
        # A decimal stays as it was typed, so that 0.790 keeps its places.
        return tomllib.loads(text, parse_float=lambda decimal: decimal.replace("_", ""))
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip() if place else ""
        advice = next((f"; {advice}" for slip, advice in _SLIPS.items() if re.search(slip, line[:200])), "")
        raise InputError(f"it is not TOML: {error}{f', in {shown(line)}' if line else ''}{advice}") from None
    except (RecursionError, ValueError):
        raise InputError("a value is too deep or too long; put it in quotes") from None


def _refuse_unknown(fields: Mapping[str, object], known: Collection[str]) -> None:
    for name in fields:
        if name not in known:
            close = get_close_matches(name[:LONGEST_ID].lower(), known, n=1)
            advice = f"did you mean {close[0]}?" if close else f"the keys here are {', '.join(known)}"
            raise InputError(f"unknown key {shown(name)}; {advice}")


def _typed(name: str, value: object, kind: str) -> Any:
    """A flag, one line of text, or a tuple of such lines."""
    if kind == _FLAG and isinstance(value, bool):
        return value
    parts = value if kind == _LIST and isinstance(value, list) else [value]
    if kind == _FLAG or not all(type(part) is str or (type(part) is int and abs(part) < 10**100) for part in parts):
        raise InputError(f"{name} is {shown(value)}; it must be {kind}")
    if control := re.search(r"[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]", "".join(map(str, parts))):
        raise InputError(f"{name} holds the character {shown(control[0])}; text with a backslash goes in single quotes")
    lines = tuple(re.sub(r"\s*[\t\r\n]\s*", " ", str(part)).strip() for part in parts)
    return tuple(filter(None, lines)) if kind == _LIST else lines[0]


def _notation(table: object) -> dict[str, str]:
    if not isinstance(table, dict):
        raise InputError('definitions go under one heading [define], as in "f(x)" = "x**2"')
    return {_typed("a name", head, _TEXT): _typed(shown(head), body, _TEXT) for head, body in table.items()}


def _in_order(data: Mapping[str, Any], text: str) -> Iterator[tuple[str, int, dict[str, Any]]]:
    """Each entry, after its kind and its place among that kind. TOML keeps no order between kinds; the text does."""
    lists = {kind: data[kind] for kind in data if kind in _KEYS}
    for kind, listed in lists.items():
        if not isinstance(listed, list) or not all(isinstance(fields, dict) for fields in listed):
            raise InputError(f"start each {kind} with [[{kind}]], in double brackets")
    kinds, headings = [kind for kind, listed in lists.items() for _ in listed], _HEADING.findall(text)
    if len(kinds) > MOST_ENTRIES:
        raise InputError(f"it has {len(kinds):,} entries; the limit is {MOST_ENTRIES:,}")
    queues = {kind: zip(count(1), listed) for kind, listed in lists.items()}
    return ((kind, *next(queues[kind])) for kind in (headings if sorted(headings) == sorted(kinds) else kinds))


def _entry(
    kind: str,
    raw: Mapping[str, object],
    key: str,
    folder: Path,
    defined: Mapping[str, Definition],
    earlier: Mapping[str, Entry],
) -> Entry:
    kinds = _COMMON | _KEYS[kind] | (_SHIPPED_ONLY if key else {})
    _refuse_unknown(raw, kinds)
    fields = {name: _typed(name, value, kinds[name]) for name, value in raw.items()}
    has_formula = not fields.keys() & _SHIPPED_ONLY.keys() or "statement" in fields or "value" in fields
    needed = {"claim": ["statement"], "number": ["value", "printed"], "table": ["file"]}[kind] * has_formula
    if missing := [name for name in ("id", *needed) if not fields.get(name)]:
        raise InputError(f"it has no {missing[0]}")
    prefix = f"{key}/" if key else ""
    if len(fields["id"]) > LONGEST_ID or not fields["id"].isprintable():
        raise InputError(f"an id is at most {LONGEST_ID} printable characters")
    if prefix + fields["id"] in earlier:
        raise InputError("an earlier entry has this id")
    if "expect" in fields and fields["expect"] not in VERDICTS:
        raise InputError(f"expect is {shown(fields['expect'])}; it must be one of {', '.join(VERDICTS)}")
    plain = {name: fields[name] for name in (*_COMMON, *_SHIPPED_ONLY, "assume", "printed") if name in fields}
    timeout = time_limit(fields["timeout"]) if "timeout" in fields else None
    entry = Entry(**plain | {"id": prefix + fields["id"]}, paper=key, timeout=timeout)
    if not has_formula:
        return entry
    if kind == "table":
        return _table(entry, fields, folder)
    if kind == "number":
        return _number(entry, fields["value"], defined)
    claim = read(fields["statement"], fields.get("given"), fields.get("integers"), defined)
    entry = replace(
        entry, claim=claim, defined=defined, formula=claim.wording, given=", ".join(fields.get("given", ()))
    )
    entry = _using(entry, fields.get("using", ()), prefix, earlier)
    return _hinted(entry, fields["hints"], prefix, defined, earlier) if fields.get("hints") else entry


def _using(entry: Entry, using: Collection[str], prefix: str, earlier: Mapping[str, Entry]) -> Entry:
    """A claim can use only what comes before it, so no proof is circular."""
    if using and entry.assume:
        raise InputError("an assumed claim is not proved, so it uses nothing; drop assume or using")
    split = ([text] if prefix + text in earlier else text.split(",") for text in using)
    names = dict.fromkeys(name.strip() for several in split for name in several)
    lemmas = tuple(prefix + name for name in names if prefix + name in earlier)
    theorems = tuple(name for name in names if prefix + name not in earlier)
    for name in lemmas:
        if earlier[name].claim is None:
            raise InputError(f"it uses {shown(name)}, which is not a claim")
    for name in () if prefix else theorems:  # the list is slow to load, and a shipped paper's names are tested
        if name not in registry.names():
            close = get_close_matches(name[:LONGEST_ID], [*earlier, *registry.names()], n=1, cutoff=0.8)
            advice = f"; did you mean {close[0]}?" if close else ""
            raise InputError(f"it uses {shown(name)}, which is neither an earlier claim nor a listed theorem{advice}")
    return replace(entry, lemmas=lemmas, theorems=theorems)


def _hinted(
    entry: Entry, texts: Sequence[str], prefix: str, defined: Mapping[str, Definition], earlier: Mapping[str, Entry]
) -> Entry:
    """An earlier claim that a hint uses is a lemma, as if `using` named it."""
    if entry.assume:
        raise InputError("an assumed claim is not proved, so it takes no hints; drop assume or hints")
    assert entry.claim is not None
    named = {word: earlier[prefix + word].claim for text in texts for word in text.split() if prefix + word in earlier}
    claims = {name: claim.statement for name, claim in named.items() if claim}
    hints, lemmas = [], list(entry.lemmas)
    for hint in read_hints(texts, entry.claim.statement, defined, claims, entry.claim.random):
        if hint.move == "use" and hint.name in claims:
            hint = replace(hint, name=prefix + hint.name)
            lemmas.append(hint.name)
        hints.append(hint)
    return replace(entry, hints=tuple(hints), typed_hints=tuple(texts), lemmas=tuple(dict.fromkeys(lemmas)))


def _number(entry: Entry, text: str, defined: Mapping[str, Definition]) -> Entry:
    read_printed(entry.printed)
    value = read_expression(text, defined)
    if value.free:
        raise InputError(f"the value has the variable {min(value.free)}; put a number for it, or define it")
    return replace(entry, value=value, formula=text)


def _table(entry: Entry, fields: Mapping[str, Any], folder: Path) -> Entry:
    options = {
        name: ", ".join(fields[name]) if name == "prior" else fields[name] for name in _OPTIONS if name in fields
    }
    Options.read(**{name: option for name, option in options.items() if name not in ("encoding", "sheet", "digits")})
    digit_count(options.get("digits", 1))
    path = folder / fields["file"]
    if not os.path.isfile(path):  # noqa: PTH113  # Path.is_file raises for a name that is too long.
        raise InputError(f"there is no file {shown(fields['file'])}; its path starts from this file's folder")
    return replace(entry, table=path, options=options, formula=fields["file"])
