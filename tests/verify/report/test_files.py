"""No write replaces what we did not write."""

import io
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import openpyxl
import pytest
from PIL import Image

from verify import InputError, check
from verify.cli.main import main
from verify.report.files import replacing

RELEASED = Path(__file__).parents[2] / "released" / "format-1"
TABLE = "site,x,n,lower,upper\nA,5,10,0.187,0.813\n"
COMMANDS = {
    "a.csv": "check table.csv --output",
    "b.csv": "check wide.csv --encoding utf-16 --output",
    "a.xlsx": "check table.csv --output",
    "a.html": "check table.csv --html",
    "b.html": "audit numbers --html",
    **dict.fromkeys(["a.png", "a.svg", "a.pdf"], "plot priors --output"),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("table.csv").write_text(TABLE)
    Path("wide.csv").write_text(TABLE, encoding="utf-16")


def is_replaceable(name):
    try:
        with replacing(Path(name)):
            raise KeyboardInterrupt
    except KeyboardInterrupt:
        return True
    except InputError:
        return False


@pytest.mark.parametrize("name", COMMANDS)
def test_only_an_untouched_output_is_replaced_without_force(name, capsys):
    command, path = [*COMMANDS[name].split(), name], Path(name)
    path.write_text("a year's work")
    assert main(command) == 2
    assert ("--force" in capsys.readouterr().err, path.read_text()) == (True, "a year's work")
    assert main([*command, "--force"]) == 0
    assert is_replaceable(name)
    if name == "a.png":
        Image.open(path).verify()
    path.write_bytes(path.read_bytes() + b"\n\n")
    assert not is_replaceable(name)


def test_an_output_of_an_output_is_ours():
    main(["check", "table.csv", "--output", "a.csv"])
    assert [main(["check", "a.csv", "--output", "b.csv"]) for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("work", [lambda book: book.create_sheet("mine"), lambda book: book.active.cell(4, 1, "mine")])
def test_a_workbook_that_was_worked_on_is_the_user_s(work):
    main(["check", "table.csv", "--output", "a.xlsx"])
    assert is_replaceable("a.xlsx")
    book = openpyxl.load_workbook("a.xlsx")
    work(book)
    book.save("a.xlsx")
    assert not is_replaceable("a.xlsx")


@pytest.mark.parametrize("name", ["checked.csv", "checked.xlsx"])
def test_an_output_with_no_seal_is_the_user_s_and_can_still_be_checked(name):
    shutil.copy(RELEASED / name, name)
    assert not is_replaceable(name)
    assert "ok" in {result.verdict for result in check(name)}


def test_a_piped_input_is_never_overwritten(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TABLE.encode())))
    assert main(["check", "--output", "table.csv", "--force"]) == 2
    assert ("which is the input" in capsys.readouterr().err, Path("table.csv").read_text()) == (True, TABLE)


def test_a_file_saved_during_the_work_is_kept():
    with pytest.raises(InputError, match="--force"), replacing(Path("a.csv")):
        Path("a.csv").write_text("mine")
    assert Path("a.csv").read_text() == "mine"


def test_a_failed_write_keeps_the_old_file(tmp_path):
    with pytest.raises(KeyboardInterrupt), replacing(Path("table.csv"), force=True) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert (len(list(tmp_path.iterdir())), Path("table.csv").read_text()) == (2, TABLE)


def test_a_replaced_file_stays_private():
    path = Path("a.csv")
    path.touch(mode=0o600)
    with replacing(path) as scratch:
        scratch.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.parametrize("name", [".", "missing/table.csv"])
def test_unwritable_places_are_named(name):
    with pytest.raises(InputError, match="cannot write"), replacing(Path(name)):
        pass


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
@pytest.mark.parametrize("options", ["--output a.csv", "--html a.csv --force", "--output b.csv --html a.csv"])
def test_a_loop_of_links_is_named(options, capsys):
    Path("a.csv").symlink_to("a.csv")
    assert main(["check", "table.csv", *options.split()]) == 2
    assert "cannot write a.csv" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["utf8-bom", "hex", "idna"])
def test_an_unknown_encoding_is_refused_though_the_input_needs_none(encoding, capsys):
    assert main(["check", str(RELEASED / "checked.xlsx"), "--encoding", encoding, "--output", "a.csv"]) == 2
    assert ("--encoding" in capsys.readouterr().err, Path("a.csv").exists()) == (True, False)


@pytest.mark.thorough
@pytest.mark.parametrize("missing", [5, 20_000])
def test_a_workbook_that_does_not_fit_on_the_disk_is_one_error(missing):
    resource = pytest.importorskip("resource")
    Path("long.csv").write_text("x,n\n" + "5,10\n" * 100)
    main(["check", "long.csv", "--output", "a.xlsx"])
    with zipfile.ZipFile("a.xlsx") as archive:
        room = archive.getinfo("xl/worksheets/sheet1.xml").file_size - missing
    before = set(Path().iterdir())
    script = "from verify.cli.main import main; raise SystemExit(main('check long.csv --output b.xlsx'.split()))"
    done = subprocess.run(
        [sys.executable, "-B", "-c", script],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert (done.returncode, len(done.stderr.splitlines()), set(Path().iterdir())) == (2, 1, before)
    assert "no room" in done.stderr


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform == "win32", reason="it cannot be caught there")
def test_sigterm_leaves_no_scratch_file():
    Path("long.csv").write_text("x,n\n" + "".join(f"{x},100000\n" for x in range(50_000)))
    before = set(Path().iterdir())
    script = "from verify.cli.main import main; main('check long.csv --jobs 1 --output a.xlsx --html a.html'.split())"
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        while process.poll() is None and len(set(Path().iterdir()) - before) < 2:
            time.sleep(0.05)
        process.terminate()
    assert (process.returncode, set(Path().iterdir())) == (143, before)
