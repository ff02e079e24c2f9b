"""verify check, for several files or a folder."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path

from verify.certified.errors import InputError
from verify.report.console import progress, show
from verify.report.files import replacing
from verify.report.folder import Folder, Job, check_file
from verify.workers.pool import ordered_map


def check_files(
    names: Sequence[str], job: Job, record: Mapping[str, str], html: Path | None, jobs: int | None, *, force: bool
) -> int:
    if "-" in names:
        raise InputError("standard input can only be checked by itself")
    if html and any(html.resolve() == Path(name).resolve() for name in names):
        raise InputError(f"--html is {html}, which is an input; give another file")
    paths = [
        path for name in names for path in _files_in(Path(name)) if not (html and html.resolve() == path.resolve())
    ]
    if not paths:
        raise InputError(f"there is no file in {', '.join(names)}")
    folder = Folder(record)
    with replacing(html, force=force) if html else nullcontext() as page:
        with (
            closing(ordered_map(partial(check_file, job), paths, jobs)) as files,
            progress("Checking", len(paths)) as advance,
        ):
            for file in files:
                folder.add(file)
                advance()
        if page:
            from verify.report.page import write_page  # Jinja2 is slow to import.

            write_page(page, "index.html", folder=folder)
    for line in folder.json_lines() if job.as_json else folder.text_lines():
        show(line)
    return folder.status


def _files_in(path: Path) -> Iterator[Path]:
    """All but hidden files and Office's lock files. A folder that cannot be listed is reported as a file."""
    try:
        entries = sorted(path.iterdir())
    except OSError:
        yield path
        return
    for inner in (entry for entry in entries if not entry.name.startswith((".", "~$"))):
        # A link to a folder may lead round in a circle, and a pipe may never end.
        if inner.is_dir() and not inner.is_symlink():
            yield from _files_in(inner)
        elif not inner.is_fifo():
            yield inner
