"""Run the examples in the manual: `pycon` blocks as doctests, and each `$` line of a `console` block.

A command must exit with 0, unless its line ends with a comment such as `# exits with 1`.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from verify.cli.main import BAD_INPUT, main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def commands():
    for page in PAGES:
        for block in blocks(page, "console"):
            for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
                line, _, output = example.replace("\\\n", " ").partition("\n")
                yield pytest.param(line, output, id=f"{page.name}: {line[:60]}")


@pytest.fixture
def scratch_folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name)
def test_python_examples(page, scratch_folder):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert attempted
    assert not failed


@pytest.mark.parametrize(("line", "expected"), list(commands()))
def test_command_examples(line, expected, scratch_folder, capsys):
    program, *arguments = shlex.split(line, comments=True)
    assert program == "verify"
    status = main(arguments)
    printed = capsys.readouterr()
    shown = printed.out + printed.err if status == BAD_INPUT else printed.out
    assert doctest.OutputChecker().check_output(expected, shown, FLAGS), shown
    stated = re.search(r"# exits with (\d+)$", line)
    assert status == (int(stated[1]) if stated else 0), f"if that is right, end the line with: # exits with {status}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
