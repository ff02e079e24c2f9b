"""A paper's file as tests for pytest."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from verify.audit import Row, audit
from verify.audit.selection import select
from verify.report.audit import row_text


def paper_tests(path: str | os.PathLike[str], **options: Any) -> Callable[..., None]:
    """One test for each entry, as in `test_paper = paper_tests("paper.toml")`. The options are those of `audit`."""
    import pytest

    options = {"repairs": False, **options}  # a test wants only the verdict

    paper, rows = select([Path(path).absolute()]), dict[str, Row]()

    @pytest.mark.parametrize("entry", [entry.id for entry in paper.entries])
    def test(entry: str, request: pytest.FixtureRequest) -> None:
        if entry not in rows:
            # The first test judges all that were selected, on all cores, unless xdist is sharing them out.
            items = [request.node] if hasattr(request.config, "workerinput") else request.session.items
            own = [item for item in items if isinstance(item, pytest.Function) and item.function is test]
            wanted = [str(item.callspec.params["entry"]) for item in own]
            rows.update((row.id, row) for row in audit(paper.narrowed(wanted), **options).rows)
        if rows[entry].status:
            pytest.fail(row_text(rows[entry]), pytrace=False)

    return test
