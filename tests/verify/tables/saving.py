"""Tables saved to a file, and checked from there."""

import io
import tempfile
import zipfile
from pathlib import Path

import openpyxl
from hypothesis import strategies as st

from verify import check
from verify.cli.main import main


def save(content, path):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def checked(content, name="table.csv", **options):
    with tempfile.TemporaryDirectory() as folder:
        return check(save(content, Path(folder) / name), **({"digits": 6} | options))


def results(content, name="table.csv", **options):
    return list(checked(content, name, **options))


def verdicts(content, name="table.csv", **options):
    return " ".join(result.verdict for result in checked(content, name, **options))


def outline(content, name="table.csv", **options):
    return [(result.verdict, result.x, result.n) for result in checked(content, name, **options)]


def notes(content, name="table.csv", **options):
    found = checked(content, name, **options)
    list(found)
    return "\n".join(found.notes)


def written(content, path, *options, name="input.csv"):
    assert (
        main(["check", str(save(content, path.with_name(name))), "--digits", "6", "--output", str(path), *options]) != 2
    )
    return path


def workbook(rows, formats=(), before=None, merged=()):
    book = openpyxl.Workbook()
    sheet = book.active
    if before:
        sheet.append([before])
        sheet = book.create_sheet("data")
    for row in rows:
        sheet.append(row)
    for address, number_format in dict(formats).items():
        sheet[address].number_format = number_format
    for area in merged:
        sheet.merge_cells(area)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return file.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def with_edit(content, part, old, new):
    parts = unzipped(content)
    assert old in parts[part]
    return zipped(parts | {part: parts[part].replace(old, new)})


EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 3), st.text('",;\t\n\r\0.-/%<>x019 {}\\&|(', max_size=3)), max_size=5
)


def edited(text, edits):
    for place, removed, added in edits:
        start = int(place * len(text))
        text = text[:start] + added + text[start + removed :]
    return text
