"""Every file that we write: whole or not at all, and never in place of what we did not write.

A writer puts BLANK_SEAL somewhere in its file, and `replacing` turns it into a digest of the whole. A file whose seal
still fits is ours and untouched, so nothing is lost with it. Any other file is the user's.
"""

import hashlib
import mmap
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path

from verify.certified.errors import InputError

_PREFIX, _DIGITS = "priorproof-", 16
BLANK_SEAL = _PREFIX + "0" * _DIGITS
# The encodings in which a seal is sought. The second also finds big-endian UTF-16, one byte along.
_ENCODINGS = ("ascii", "utf-16-le")
# An output that was checked again holds its earlier seals as cells.
_MOST_SEALS = 16
_PNG_KEY = b"tEXtSoftware\0"


@contextmanager
def replacing(path: Path, *, force: bool = False) -> Iterator[Path]:
    """Give a scratch path with the same suffix, which takes the place of `path` only if the block succeeds.

    Enter it before the work, so that a refusal comes at once.
    """
    target = Path(os.path.realpath(path))  # Unlike Path.resolve, it leaves a loop of links to be named below.
    scratch = target.parent / f".{target.stem[:50]}.{os.urandom(4).hex()}{path.suffix}"
    with ExitStack() as cleanup:
        try:
            _refuse_loss(path, force)
            scratch.touch(exist_ok=False)
            cleanup.callback(scratch.unlink, missing_ok=True)
            if target.exists():
                shutil.copymode(target, scratch)
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
        yield scratch
        _seal(scratch)
        _refuse_loss(path, force)  # Someone may have saved it while we worked.
        scratch.replace(target)


def _refuse_loss(path: Path, force: bool) -> None:
    try:
        size = path.stat().st_size
    except FileNotFoundError:
        return
    if not path.is_file():
        raise InputError(f"cannot write {path}: it is not an ordinary file")
    if not (force or size == 0 or _is_untouched_output(path)):
        raise InputError(
            f"{path} exists, and is not an output of ours or has been changed since; "
            "give another name, or --force to replace it"
        )


def _is_untouched_output(path: Path) -> bool:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        seals = list(_seals(content))
        return any(seal == _fitting_seal(content, start, encoding) for start, encoding, seal in seals)


def _seal(path: Path) -> None:
    if path.stat().st_size == 0:
        return
    with path.open("r+b") as file, mmap.mmap(file.fileno(), 0) as content:
        for encoding in _ENCODINGS:
            if (start := content.find(BLANK_SEAL.encode(encoding))) >= 0:
                seal = _fitting_seal(content, start, encoding).encode(encoding)
                if _is_in_png_chunk(content, start):
                    seal += zlib.crc32(_PNG_KEY + seal).to_bytes(4)
                content[start : start + len(seal)] = seal
                return


def _seals(content: mmap.mmap) -> Iterator[tuple[int, str, str]]:
    for encoding in _ENCODINGS:
        for found in islice(re.finditer(re.escape(_PREFIX.encode(encoding)), content), _MOST_SEALS):
            seal = content[found.start() : found.start() + len(BLANK_SEAL.encode(encoding))].decode(encoding, "replace")
            if re.fullmatch(f"{_PREFIX}[0-9a-f]{{{_DIGITS}}}", seal):
                yield found.start(), encoding, seal


def _fitting_seal(content: mmap.mmap, start: int, encoding: str) -> str:
    """The digest of all but the seal itself and, in a PNG, the checksum that follows it."""
    end = start + len(BLANK_SEAL.encode(encoding)) + 4 * _is_in_png_chunk(content, start)
    with memoryview(content) as view:
        digest = hashlib.sha256(view[:start])
        digest.update(view[end:])
    return _PREFIX + digest.hexdigest()[:_DIGITS]


def _is_in_png_chunk(content: mmap.mmap, start: int) -> bool:
    return content[max(0, start - len(_PNG_KEY)) : start] == _PNG_KEY
