"""The options that choose a method, a prior, a level and a unit."""

from fractions import Fraction
from typing import Annotated

import typer

from verify.certified.errors import InputError
from verify.certified.inputs import shape, shown
from verify.certified.levels import Sigma
from verify.families import Prior, Tails, read_tails

PriorText = Annotated[
    str | None,
    typer.Option("--prior", metavar="PRIOR", help="uniform, jeffreys, haldane, or two parameters such as 0.5,0.5."),
]
MethodText = Annotated[str | None, typer.Option("--method", metavar="NAME", help="The interval's method.")]
PriorTexts = Annotated[
    list[str] | None,
    typer.Option("--prior", metavar="PRIOR", help="uniform, jeffreys, haldane, or a pair such as 0.5,0.5. Repeatable."),
]
MethodTexts = Annotated[list[str] | None, typer.Option("--method", metavar="NAME", help="A method. Repeatable.")]
Pinned = Annotated[bool, typer.Option("--pinned", help="Pin credible ends to 0 and 1 at x = 0 and x = N.")]
PerText = Annotated[str | None, typer.Option("--per", metavar="K", help="Multiply the results by K: 100 for percent.")]
AlphaText = Annotated[str | None, typer.Option("--alpha", metavar="A", help="Both tails together, split equally.")]
LevelText = Annotated[
    str | None, typer.Option("--level", metavar="L", help="1 - alpha, as 0.9 or 90%. The default is 95%.")
]
SigmaText = Annotated[
    str | None, typer.Option("--sigma", metavar="K", help="Put the normal tail beyond K into each tail.")
]
TailsText = Annotated[
    str | None, typer.Option("--tails", metavar="A1,A2", help="The lower and upper tail; 0 makes it one-sided.")
]


def parse_tails(alpha: str | None, level: str | None, sigma: str | None, tails: str | None) -> Tails:
    options = {"--alpha": alpha, "--level": level, "--sigma": sigma, "--tails": tails}
    given = [name for name, text in options.items() if text is not None]
    if len(given) > 1:
        raise InputError(f"{' and '.join(given)} each set the level; give only one of them")
    if sigma is not None:
        return read_tails(Sigma(sigma))
    if tails is not None:
        return read_tails(_pair(tails, "--tails", "0.01,0.04"))
    return read_tails(alpha, level)


def parse_prior(text: str | None) -> Prior | None:
    return _pair(text, "--prior", "0.5,0.5") if text is not None and "," in text else text


def parse_priors(texts: list[str] | None) -> list[Prior]:
    return [parse_prior(text) or text for text in texts or ()]


def parse_per(text: str | None) -> Fraction:
    return Fraction(1) if text is None else shape(text, "--per")


def _pair(text: str, option: str, example: str) -> tuple[str, str]:
    match text.strip().removeprefix("(").removesuffix(")").split(","):
        case [first, second]:
            return first, second
    raise InputError(f"{option} is {shown(text)}; give two numbers with a comma between them, such as {example}")
