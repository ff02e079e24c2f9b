"""A checked file as one web page, which shows each table as it was printed."""

from itertools import groupby, islice
from pathlib import Path

from verify.report import check as wording
from verify.report import table_page
from verify.report.check import FINDINGS, Report
from verify.report.page import write_page
from verify.report.table_page import LISTED_FINDINGS, FileView
from verify.tables.marking import RESULTS_PER_VERDICT, marked_tables
from verify.tables.text.marking import marked_sentence


def write_html(path: Path, report: Report) -> None:
    findings = list(islice(report.by_weight(FINDINGS), LISTED_FINDINGS))
    tables = marked_tables(report.tables, report.results)
    count = sum(report.summary.counts[verdict] for verdict in FINDINGS)
    view = FileView(tables, findings, count, report.has_several)
    in_text = groupby((result for result in report.results if result.sentence), lambda result: result.row)
    every = enumerate(list(results) for _, results in in_text)
    sentences = [ones for at, ones in every if at < RESULTS_PER_VERDICT or any(one.verdict in FINDINGS for one in ones)]
    write_page(
        path,
        "check.html",
        report=report,
        view=view,
        wording=wording,
        table_wording=wording,
        layout=table_page,
        sentences=sentences,
        marked_sentence=marked_sentence,
    )
