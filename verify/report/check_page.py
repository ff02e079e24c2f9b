"""A checked file as one web page, which shows each table as it was printed."""

from itertools import islice
from pathlib import Path

from verify.report import check as wording
from verify.report import table_page
from verify.report.check import FINDINGS, Report
from verify.report.page import write_page
from verify.report.table_page import LISTED_FINDINGS, FileView, shown_sentences
from verify.tables.marking import marked_tables
from verify.tables.text.marking import marked_sentence


def write_html(path: Path, report: Report) -> None:
    findings = list(islice(report.by_weight(FINDINGS), LISTED_FINDINGS))
    tables = marked_tables(report.tables, report.results)
    count = sum(report.summary.counts[verdict] for verdict in FINDINGS)
    view = FileView(tables, findings, count, report.has_several, sentences=shown_sentences(report.results))
    write_page(
        path,
        "check.html",
        report=report,
        view=view,
        wording=wording,
        table_wording=wording,
        layout=table_page,
        marked_sentence=marked_sentence,
    )
