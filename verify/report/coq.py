"""Writing a folder for Coq, and saying what it holds."""

import shlex
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from proofs.coq.folder import PROJECT_FILE, Folder
from verify.certified.errors import InputError
from verify.report.console import counted, wrap
from verify.report.files import BLANK_SEAL, replacing

BUILD = "coq_makefile -f _CoqProject -o Makefile && make"
GENERATED_MAKEFILE = b"Makefile for Coq "  # in the heading that coq_makefile writes
LONGEST_PREMISE = 400  # characters that are worth reading here; the file has them all


class _OnlyLooking(Exception):
    """Raised to leave a `replacing` block without replacing the file, once its checks have run."""


def check_folder(path: Path, force: bool) -> None:
    """Refuse, before any work, what is plainly not a place for the folder."""
    try:
        if not (path.is_dir() or (path.parent.is_dir() and not path.exists())):
            cause = "it is not a folder" if path.exists() else f"there is no folder {path.parent}"
            raise InputError(f"cannot write {path}: {cause}")
        if path.is_dir():
            if not force and _is_users_makefile(makefile := path / "Makefile"):
                raise InputError(f"building the proof would replace {makefile}; give another folder, or --force")
            with suppress(_OnlyLooking), replacing(path / PROJECT_FILE, force=force):
                raise _OnlyLooking
    except OSError as error:
        raise InputError(f"cannot write {error.filename or path}: {error.strerror}") from None


def _is_users_makefile(path: Path) -> bool:
    return path.exists() and GENERATED_MAKEFILE not in path.read_bytes()


def write_folder(folder: Folder, path: Path, force: bool) -> Folder:
    """No file is replaced unless all may be."""
    try:
        with ExitStack() as files:
            for name in sorted(folder.files, key=lambda name: "/" in name):
                (path / name).parent.mkdir(exist_ok=True)
                seal = f"# {BLANK_SEAL}" if name == PROJECT_FILE else f"\n(* {BLANK_SEAL} *)"
                scratch = files.enter_context(replacing(path / name, force=force))
                scratch.write_text(f"{folder.files[name]}{seal}\n", encoding="ascii", newline="\n")
    except OSError as error:
        raise InputError(f"cannot write {error.filename or path}: {error.strerror}") from None
    return folder


def folder_json(path: Path | None, folder: Folder | None) -> dict[str, object]:
    if folder is None:
        return {"coq": None} if path else {}
    premises = [vars(each) | {"formula": str(each.formula)} for each in folder.premises]
    return {"coq": {"folder": str(path), "files": list(folder.files), "needs": folder.needs, "premises": premises}}


def show_folder(path: Path, folder: Folder | None, aside: bool) -> None:
    """Say what was written. With `aside` it goes to standard error, as standard output holds a document."""
    lines = ["Nothing was proved, so nothing was written for Coq."] if folder is None else _described(path, folder)
    print("\n".join(["", *lines]), file=sys.stderr if aside else sys.stdout)


def _described(path: Path, folder: Folder) -> list[str]:
    *first, last = folder.needs
    lines = [
        f"Wrote {counted(len(folder.files), 'file')} for Coq. To check them, with {', '.join(first)} and {last}:",
        f"  cd {shlex.quote(str(path))} && {BUILD}",
        "Coq is left to assume:" if folder.premises else "Coq is left to assume nothing.",
    ]
    for premise in folder.premises:
        formula = str(premise.formula)
        shown = formula if len(formula) <= LONGEST_PREMISE else f"{formula[:LONGEST_PREMISE]} ..."
        lines.append(wrap(f"- {premise.name} of {premise.theorem}: {shown} ({premise.reason})", 2, 2))
    for name in dict.fromkeys(premise.theorem for premise in folder.premises if premise.may_be_whole):
        why = "a premise has as many variables, and may be all of it in other words"
        lines.append(wrap(f"Take it that Coq checks nothing of {'the claim' if name == 'claim' else name}: {why}."))
    return lines
