"""Time `verify check` from the shell: long CSV files beside a vectorised script, and each format at two sizes.

Run as `python -m tests.benchmarks.tables`. Wall time means little on a busy machine, so CPU time is given too.
"""

import io
import random
import sys
import tempfile
import zipfile
from pathlib import Path

import openpyxl
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from tests.benchmarks.table_rows import table_rows
from tests.benchmarks.timing import shell_times

LONG_ROWS, USUAL_ROWS, ROWS_A_PAGE = 50_000, 30, 40
SCRIPT = """
import sys, numpy, pandas
from scipy import stats
t = pandas.read_csv(sys.argv[1])
low = numpy.nan_to_num(stats.beta.ppf(0.025, t.x, t.n - t.x + 1))
high = numpy.nan_to_num(stats.beta.isf(0.025, t.x + 1, t.n - t.x), nan=1)
print(((abs(low - t.lower) > 5e-5) | (abs(high - t.upper) > 5e-5)).sum())
"""
VERIFY = Path(sys.executable).with_name("verify")


def timed(*command):
    """Wall time, CPU time and megabytes, of the best of three runs."""
    *times, status = shell_times(*command, repeats=3)
    assert status == 0, command
    return times


def lines(rows, row_form, cell_form="{}", between=""):
    return "".join(row_form.format(between.join(map(cell_form.format, row))) for row in rows)


def workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(file)
    return file.getvalue()


def word(rows):
    table = lines(rows, "<w:tr>{}</w:tr>", "<w:tc><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>")
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", f'<w:document xmlns:w="urn:w"><w:tbl>{table}</w:tbl></w:document>')
    return file.getvalue()


def pdf(rows):
    with PdfPages(file := io.BytesIO()) as pages:
        for start in range(1, len(rows), ROWS_A_PAGE):
            figure = Figure(figsize=(8, 11))
            for line, row in enumerate([rows[0], *rows[start : start + ROWS_A_PAGE]]):
                for column, text in enumerate(row):
                    figure.text(0.1 + 0.15 * column, 0.95 - 0.02 * line, text)
            pages.savefig(figure)
    return file.getvalue()


FORMATS = {
    "csv": lambda rows: lines(rows, "{}\n", between=","),
    "xlsx": workbook,
    "md": lambda rows: lines([rows[0], ["---"] * 4, *rows[1:]], "|{}|\n", between="|"),
    "tex": lambda rows: "\\begin{tabular}{llll}\n" + lines(rows, "{}\\\\\n", between="&") + "\\end{tabular}",
    "html": lambda rows: f"<table>{lines(rows, '<tr>{}</tr>', '<td>{}</td>')}</table>",
    "xml": lambda rows: f"<article><table-wrap>{FORMATS['html'](rows)}</table-wrap></article>",
    "docx": word,
    "rtf": lambda rows: "{\\rtf1 " + lines(rows, "\\trowd {}\\row\n", "{}\\cell ") + "}",
    "pdf": pdf,
    "txt": lambda rows: lines(rows, "{}\n", "{:>10}"),
}


def saved(folder, suffix, count, columns=("x", "n", "lower", "upper")):
    rows = [columns, *([row[name] for name in columns] for row in table_rows(count, seed=random.randrange(10**6)))]
    content, path = FORMATS[suffix](rows), Path(folder) / f"table.{suffix}"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def main(folder):
    print("| CSV | Wall | CPU | Memory | Over the script's wall time |\n|---|---|---|---|---|")
    stated, bare = ("x", "n", "method", "lower", "upper"), ("x", "n", "lower", "upper")
    for count, columns, options in (
        (LONG_ROWS, stated, ""),
        (LONG_ROWS, bare, ""),
        (LONG_ROWS, bare, "--jobs 1"),
        (LONG_ROWS, bare, "--json"),
        (LONG_ROWS, bare, f"--output {folder}/checked.csv --force"),
        (4 * LONG_ROWS, bare, ""),
    ):
        path = saved(folder, "csv", count, columns)
        script, (wall, cpu, memory) = (
            timed(sys.executable, "-c", SCRIPT, path),
            timed(VERIFY, "check", path, *options.split()),
        )
        name = f"{count:,} rows, method {'stated' if columns is stated else 'inferred'} {options}"
        print(
            f"| {name} | {wall:.1f} s | {cpu:.1f} s | {memory:.0f} MB | {wall / script[0]:.1f} ({script[0]:.2f} s) |",
            flush=True,
        )
    print(f"\n| Format | CPU, {USUAL_ROWS} rows | {10 * USUAL_ROWS} rows |\n|---|---|---|")
    for suffix in FORMATS:
        usual, large = (
            timed(VERIFY, "check", saved(folder, suffix, count))[1] for count in (USUAL_ROWS, 10 * USUAL_ROWS)
        )
        print(f"| {suffix} | {usual:.2f} s | {large:.2f} s |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
