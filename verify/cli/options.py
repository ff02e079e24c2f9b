"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Coq = Annotated[Path | None, typer.Option("--coq", metavar="DIR", help="Also write the proof as a folder for Coq.")]
Digits = Annotated[int, typer.Option("--digits", metavar="N", help="Significant digits, 1 to 10,000.")]
Repairs = Annotated[bool, typer.Option(help="Look for what is true instead of a refuted claim.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a file that is not an unchanged output of ours.")]
Timeout = Annotated[str, typer.Option("--timeout", metavar="SECONDS", help="When to give up.")]
Given = Annotated[list[str] | None, typer.Option("--given", metavar="CONDITIONS", help="Such as '0 < p < 1'.")]
Jobs = Annotated[int | None, typer.Option("--jobs", metavar="J", help="The most cores to use.")]
