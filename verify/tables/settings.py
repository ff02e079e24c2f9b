"""The options of a check, and the cells that give a row's family, level, sides, method or unit."""

import re
import shlex
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from verify.certified.errors import InputError
from verify.certified.inputs import count, exact_text, number, shape
from verify.certified.levels import Sigma
from verify.families import Tails
from verify.families.methods.catalog import Method
from verify.families.methods.contrasts import CONTRASTS, Contrast
from verify.families.methods.names import contrasts_called, methods_called
from verify.tables.formats.grid import as_text, quoted, stored, tidy

Confidence = Fraction | Sigma

AnyMethod = Method | Contrast

PERCENT = "%"
ROLES = ("x", "n", "exposure", "lower", "upper", "interval", "family", "level", "sides", "method", "prior", "per")
# Past this, a tolerance would pass the ends of one method for those of another.
MAX_RTOL = Fraction(1, 100)

_RIVALS = (("n", "exposure"), ("lower", "upper", "interval"), ("method", "prior"))
_KINDS = [(family, measure) for family in CONTRASTS for measure in ("", *CONTRASTS[family])]

_FAMILY_NAMES = {
    "binomial": "binomial binom bin proportion",
    "poisson": "poisson pois rate",
    "negative-binomial": "negativebinomial nbinom negbin",
}
# R and scipy name the alternative hypothesis; statsmodels names the bound, so its words point the other way.
_SIDES_NAMES = {
    "two": "two 2 twosided 2sided twotailed 2tailed both central",
    "one": "one 1 onesided 1sided onetailed 1tailed",
    "upper": "upper upperbound upperlimit onesidedupper less larger",
    "lower": "lower lowerbound lowerlimit onesidedlower greater smaller",
}
_SIGMA = re.compile(r"(.*?)[ -]?(?:sigmas?|σ|sd)")


def setting_text(cell: object) -> str:
    """A setting as text, whatever Python value it was given as."""
    if isinstance(cell, str):
        return tidy(cell)
    if isinstance(cell, Sigma):
        return f"{exact_text(cell.k)} sigma"
    value = stored(cell)
    return ", ".join(map(as_text, value)) if isinstance(value, tuple | list) else as_text(value)


@lru_cache(maxsize=64)
def read_family(text: str) -> str:
    return _choose(text, "family", _FAMILY_NAMES)


@lru_cache(maxsize=64)
def read_sides(text: str) -> str:
    return _choose(text, "sides", _SIDES_NAMES)


def read_decimal_mark(name: str | None) -> str | None:
    marks = {None: None, "point": ".", ".": ".", "comma": ",", ",": ","}
    if name not in marks:
        raise InputError(f"decimal is {quoted(name)}; it must be point or comma")
    return marks[name]


def _choose(text: str, role: str, names: dict[str, str]) -> str:
    squeezed = re.sub(r"[ ._,-]", "", text.casefold().removesuffix(".0"))
    for choice, aliases in names.items():
        if squeezed in aliases.split():
            return choice
    raise InputError(f"{role} is {quoted(text)}; it must be one of {', '.join(names)}")


@lru_cache(maxsize=256)
def read_level(text: str) -> Confidence:
    """A level written as 0.95, 95%, 95 or 2 sigma."""
    if sigma := _SIGMA.fullmatch(text[:100].casefold()):
        return Sigma(_small_number(sigma[1], "the level's sigma"))
    level = _small_number(text.removesuffix("%"), "level")
    if text.endswith("%") or level >= 50:
        level /= 100
    if not 0 < level < 1:
        raise InputError(f"level is {quoted(text)}; it must be between 0 and 1, such as 0.95, 95% or 2sigma")
    return level


@lru_cache(maxsize=256)
def read_alpha(text: str) -> Fraction:
    alpha = _small_number(text.removesuffix("%"), "alpha") / (100 if text.endswith("%") else 1)
    if not 0 < alpha < 1:
        raise InputError(f"alpha is {quoted(text)}; it must be between 0 and 1, such as 0.05")
    return 1 - alpha


def _small_number(text: str, name: str) -> Fraction:
    """A number too small to have a thousands separator, so that a comma can only be its decimal mark."""
    return number(text.strip().replace(",", "."), name)


@lru_cache(maxsize=256)
def tails_for(level: Confidence, sides: str) -> Tails:
    """With `sides` "one", both ends are one-sided bounds at the level."""
    tail = level if isinstance(level, Sigma) else (1 - level) / (2 if sides == "two" else 1)
    if isinstance(tail, Fraction) and 2 * tail >= 1:
        raise InputError(f"level is {exact_text(100 * (1 - tail))}%; a one-sided level must be above 50%")
    return Tails(Fraction(0) if sides == "upper" else tail, Fraction(0) if sides == "lower" else tail)


@lru_cache(maxsize=64)
def read_per(text: str) -> Fraction:
    """The scale of the printed ends. Nobody prints rates per 1.000, so that is a thousand in any country."""
    if text.casefold() in (PERCENT, "percent"):
        return Fraction(100)
    grouped = re.fullmatch(r"1(?:0{0,2})(?:[ ,.']000)+", text)
    return shape(re.sub("[ ,.']", "", text) if grouped else text, "per")


def methods_named(text: str, family: str, measure: str = "") -> tuple[AnyMethod, ...]:
    """All that packages use the name for, the usual one first."""
    return (contrasts_called(text, family, measure) if measure else methods_called(text, family))[::-1]


def is_method(text: str, kinds: Iterable[tuple[str, str]] = _KINDS) -> bool:
    for family, measure in kinds:
        with suppress(InputError):
            return bool(methods_named(text, family, measure))
    return False


def read_constant(value: object, role: str) -> Fraction:
    """A count or a size that an option gives for every row."""
    text = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", value) if isinstance(value, str) else value
    return Fraction((count if role == "x" else shape)(text, role))  # type: ignore[arg-type]  # They refuse the rest.


def check_setting(role: str, value: object) -> None:
    """Refuse a value that is given for the whole table and could suit no row."""
    text = setting_text(value)
    if role in ("lower", "upper", "interval"):
        raise InputError(f"{role} is {quoted(text)}")
    if role in ("x", "n", "exposure"):
        read_constant(value, role)
    elif role in ("method", "prior"):
        if not is_method(text):
            methods_called(text, "binomial")
    else:
        readers = {
            "family": read_family,
            "level": read_level,
            "alpha": read_alpha,
            "sides": read_sides,
            "per": read_per,
        }
        readers[role](text)


@dataclass(frozen=True)
class Options:
    """`given` holds, for some of ROLES, the name of a column or one value for the whole table."""

    given: Mapping[str, object] = field(default_factory=dict)
    decimal_mark: str | None = None
    rtol: Fraction | None = None
    fill: bool = False

    @classmethod
    def read(
        cls, *, decimal: str | None = None, rtol: object = None, fill: object = False, **roles: object
    ) -> "Options":
        given = {role: option for role, option in roles.items() if option is not None}
        if "method" in given and "prior" in given:
            raise InputError("both --method and --prior were given; a prior is a method, so give one of them")
        tolerance = None if rtol is None else number(rtol, "rtol")  # type: ignore[arg-type]
        if tolerance is not None and not 0 <= tolerance <= MAX_RTOL:
            raise InputError(f"rtol is {quoted(rtol)}; it must be from 0 to {exact_text(MAX_RTOL)}, such as 1e-7")
        return cls(given, read_decimal_mark(decimal), tolerance, bool(fill))

    def recorded(self) -> str:
        """As they stand in an output, which is then checked again in the same way."""
        fields = {role: setting_text(option) for role, option in self.given.items()}
        fields |= {"decimal": self.decimal_mark or "", "rtol": exact_text(self.rtol) if self.rtol else ""}
        fields["fill"] = "yes" if self.fill else ""
        return shlex.join(f"{name}={text}" for name, text in fields.items() if text)

    def over(self, recorded: str) -> "Options":
        """These options, and those recorded that they do not replace."""
        try:
            fields = dict(word.split("=", 1) for word in shlex.split(tidy(recorded)))
        except ValueError:
            raise InputError(f"options_used is {quoted(recorded)}, which no check wrote; delete that column") from None
        replaced = {role for rivals in _RIVALS if not self.given.keys().isdisjoint(rivals) for role in rivals}
        old = Options.read(**{name: fields.get(name) for name in {*ROLES, "decimal", "rtol", "fill"} - replaced})
        rtol = old.rtol if self.rtol is None else self.rtol
        return Options({**old.given, **self.given}, self.decimal_mark or old.decimal_mark, rtol, self.fill or old.fill)
