"""What a heading, a row's label, a caption or a footnote says."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from verify.families.methods.names import contrast_named_in, method_named_in
from verify.tables.formats.grid import tidy

# Reading more of a heading or a sentence would be wasted work.
MAX_LENGTH = 600

_TIME_AT_RISK = (
    r"(?:person|patient|subject|device|catheter|bed) ?(?:years?|yrs?|months?|weeks?|days?|time)|p ?y(?:s|rs?|ears|ar)?"
)
# For each role: the names that it usually has, and the words that suggest it in a longer heading.
_NAMES = {
    "x": (
        "x|k|y|success(?:es)?|events?|counts?|cases|observed|deaths|positives?|responders|responses|numerator",
        "obs|correct|passe[sd]|hits|tp",
    ),
    "n": (
        "n|trials|total|nobs|denominator|sample size|size|patients|subjects|participants|tested|evaluable"
        "|population|at risk",
        "tot|pop|denom|persons|people|tests|examined|enrolled|assessed|analy[sz]ed",
    ),
    "exposure": (
        rf"exposure(?: time)?|(?:{_TIME_AT_RISK})(?: at risk)?|(?:time|years) at risk|expected|predicted",
        "surveillance time|follow ?up",
    ),
}
_SETTINGS = {
    "family": "family|distribution",
    "level": "(?:conf(?:idence)? |ci )?level|conf(?:idence)?",
    "alpha": "alpha",
    "sides": "side[sd]?|alternative|tails",
    "method": "(?:ci |interval )?method",
    "prior": "prior",
    "per": "per|multiplier",
}
_COUNTING = re.compile(r"\b(?:no|nr|num|number|of|n|total|observed)\b")
_HARMLESS_ASIDE = re.compile(r"\((?:n|no|%|count|n ?[,=/].*|n ?\(?%\)?|years?|yrs?|days?|months?|ci)\)")
_INTERVAL = r"cr?is?|ic|ki|cls?|confint|conf|confidence|credible|intervals?|limits?|bounds?|hdi|hpd"
_SURE_ENDS = {
    "low": "lower(?:c[il]|bound|limit)?|lcl|lci|lwr|cil(?:ow)?|ciinf",
    "high": "upper(?:c[il]|bound|limit)?|ucl|uci|upr|ciu|cihigh|cisup",
}
_SHORT_ENDS = {"low": "low|lo|ll|lb|lc|l|min|from|inf|left", "high": "high|hi|ul|ub|uc|upp|up|u|max|to|sup|right"}
# As R's confint() and Bayesian summaries head their columns.
_QUANTILE = re.compile(r"(?:^|.* )(?:q|p|x)? ?(0[.,]5|2[.,]5|5|95|97[.,]5|99[.,]5) ?%$|^[qpx] ?(2[.,]5|97[.,]5)$")
_ABOUT_AN_INTERVAL = re.compile(r"\b(?:width|length|type|method|level|coverage|covers?|contains?|overlaps?)$")
_ESTIMATE = (
    "rates?|incidence|prevalence|mortality|proportion|prop|percent(?:age)?|pct|estimate|est|value|p|share|risk|accuracy"
)
_MEASURES = {
    "efficacy": r"efficacy|effectiveness|ve|relative risk reduction|rrr",
    "odds-ratio": r"odds ratios?|(?:^|crude |adjusted |univaria\w+ )c?or(?! [a-bd-z])|or(?= ?\(?9\d)",
    "difference": r"diff(?:erences?)?|rd|arr|risk reduction|Δ|δ|delta",
    "ratio": r"(?:risk|rate|prevalence|incidence|likelihood) ratios?|relative (?:risks?|rates?)|i?rr|lr",
}
# Intervals that counts alone cannot give.
_BEYOND = re.compile(
    r"\b(?:adj(?:usted)?|weighted|bootstrap\w*|resampl\w+|standardi[sz]ed|multivaria\w+|hazard|a?hr|aor|ai?rr|asr|dsr"
    r"|cluster\w*|robust|stratified|mantel|cmh|kaplan|km|greenwood|cox|regression|modell?ed|model based|imputed"
    r"|random effects?|pooled|survey design|design effect|delong|simultaneous|bonferroni|blaker|sterne)\b"
)
_NOT_BEYOND = re.compile(
    r"\b(?:exposure|continuity|not|non|un) adjusted|adjusted wald|standardi[sz]ed (?:\w+ ){1,2}ratios?|heart rate"
)
_SPREAD = re.compile(r"\b(?:iqr|range|min|max|q ?1|quartiles?|interquartile|sd|sem?|std)\b")
_CONTINUOUS = re.compile(r"\b(?:mean|median|auc|auroc)\b")
# These words name a method only beside the interval: not in "exact match" or "Fisher's exact test".
_NO_METHOD = re.compile(
    r"\b(?:fisher|mcnemar)(?:'?s)? exact|likelihood ratio|\b(?!mid p|prop test)\w+(?= (?:chi|tests?|p|statistics?)\b)"
    r"|\b(?:exact|flat|uniform|asymptotic|logit|probit|log)"
    rf"(?= (?!{_INTERVAL}|binom|poisson|clopper|method|two|one|lower|upper|mid|prior|for|wald)[a-z])"
)
_MULTIPLES = {"hundred": 100, "k": 10**3, "thousand": 10**3, "mille": 10**3, "million": 10**6, "m": 10**6}
_PER = re.compile(
    r"(?:\bper|/) ?(?=1[ ,.']?0|1e|(?:1 ?)?(?:hundred|thousand|mill[ei]))"
    r"(?:(?:10\^|10\*\*|1e)(?P<power>[0-9])|(?P<number>1(?:[ ,.']?0){0,12}))?"
    rf"(?: ?(?P<multiple>{'|'.join(_MULTIPLES)})\b)?"
)
_UNIT_SIGNS = str.maketrans(
    {"‰": " per 1000 ", "_": " ", **{sign: f"^{power}" for power, sign in enumerate("²³⁴⁵⁶", 2)}}
)
_SCALED = re.compile(
    r"(?P<thousands>thousand|[x×] ?1[ ,.]?000\b|000 ?'?s|'000|\((?:in )?1[ ,.]?000\b|\(k\))"
    r"|(?P<millions>million|\(mn?\))"
)
_LEVEL = re.compile(
    r"(?<![0-9.,<>≤≥=])(?P<number>[5-9][0-9](?:[.,][0-9]+)?) ?(?P<sign>%|percent|pct)?(?![0-9])"
    r"|(?P<sigma>[0-9.]+) ?(?:σ|sigma)"
)
# A number with no % sign is a level only if it is one of these, and no day or age.
_BARE_LEVELS = frozenset([68, 80, 90, 95, 97.5, 98, 99, 99.8, 99.9])
_TIME_POINT = re.compile(r"days?|d|weeks?|months?|years?|aged?")
_SIDES = re.compile(r"(one|two|1|2) ?(?:sided|tailed)")
_STATED_SIZE = re.compile(r"(?<![a-z])n ?(?:= ?|\()([0-9]{1,3}(?:[, .'][0-9]{3})+|[0-9]{1,18})(?![0-9%]|\.[0-9])")
_MARKER = re.compile(r"\^ ?(\w)|[\[(]([a-z1-9])[\])]|([*†‡§¶]+)|([ᵃᵇᶜᵈᵉᶠ])")


@dataclass(frozen=True)
class Wording:
    role: str = ""  # x, n, exposure or a setting, if that is all that the words say.
    hint: str = ""  # x, n or exposure, if they suggest it.
    end: str = ""  # low or high
    is_interval: bool = False  # Whether they surely name an interval or an end.
    is_estimate: bool = False
    is_spread: bool = False  # As a range or quartiles.
    is_continuous: bool = False
    beyond: str = ""  # The word that puts an interval beyond the counts.
    measure: str = ""
    level: str = ""
    sides: str = ""
    methods: tuple[str, ...] = ()
    contrasts: tuple[str, ...] = ()  # The same words, read as methods for two samples.
    per: str = ""
    size: str = ""  # 86 in "(N = 86)"
    multiple: int = 1  # 1000 in "(thousands)"
    time_unit: str = ""

    def methods_for(self, measure: str) -> tuple[str, ...]:
        return self.contrasts if measure else self.methods


def plain_words(text: str) -> str:
    text = re.sub(r"(?<=[0-9]{2})_(?=[0-9](?![0-9]))", ".", tidy(text[:MAX_LENGTH]).translate(_UNIT_SIGNS | {95: 95}))
    text = re.sub(
        r"(?<=[a-z])(?=[A-Z][a-zI])|(?<=[A-Za-z])(?=[0-9]{2})|(?<=[0-9]{2})(?=[A-Za-z])", " ", text
    ).casefold()
    text = re.sub(r"\bc\. ?i\b\.?", "ci", text)
    return " ".join(re.sub(r"[-–_]|\.(?![0-9])|\^(?![0-9])\w*", " ", text).split())


def _has(pattern: str, text: str) -> bool:
    return bool(re.search(rf"(?<![^\W\d])(?:{pattern})(?![^\W\d])", text))


@lru_cache(maxsize=4096)
def read_words(words: str) -> Wording:
    text = plain_words(words)
    size = _STATED_SIZE.search(text)
    per, rest = _unit(
        text.replace(size[0], "(") if size and "(" in size[0] else text.replace(size[0], "") if size else text
    )
    end, level, is_interval = _interval_words(rest)
    scaled = _SCALED.search(rest)
    beyond = _BEYOND.search(_NOT_BEYOND.sub("", text))
    is_input = not (is_interval or per not in ("", "%") or _has("rates?", rest))
    hints = [role for role, names in _NAMES.items() if is_input and _has("|".join(names), rest)]
    return Wording(
        role=_role(text, is_input and not scaled),
        hint="exposure" if "exposure" in hints else hints[0] if hints else "",
        end=end,
        is_interval=is_interval,
        is_estimate=bool(per) or _has(_ESTIMATE, re.sub(r"\bp ?val\w*|\bp ?[(<>=]", "", rest)),
        is_spread=bool(_SPREAD.search(rest)) and not is_interval,
        is_continuous=bool(_CONTINUOUS.search(rest)),
        beyond=beyond[0] if beyond else "",
        measure=next((measure for measure, names in _MEASURES.items() if _has(names, rest)), ""),
        level=level,
        sides=sides[1] if (sides := _SIDES.search(rest)) else "",
        methods=_methods(rest, method_named_in),
        contrasts=_methods(rest, contrast_named_in),
        per=per,
        size=re.sub("[^0-9]", "", size[1]) if size else "",
        multiple=1 if not scaled else 1000 if scaled["thousands"] else 10**6,
        time_unit=next((unit for unit in ("day", "week", "month") if _has(f"(?:person)?{unit}s?", text)), "")
        or ("year" if _has("(?:person)?(?:years?|yrs?)|p ?ys?", text) else ""),
    )


def _role(text: str, may_be_input: bool) -> str:
    """The role of a heading such as `Events`, `No. of events` or `Exposure (years)`, but not `Size (mm)`."""
    bare = " ".join(re.sub(r"[^\w(/]+", " ", _HARMLESS_ASIDE.sub(" ", text)).split())
    if setting := next((role for role, names in _SETTINGS.items() if re.fullmatch(names, bare)), ""):
        return setting
    for name in (bare, " ".join(_COUNTING.sub("", bare).split())) if may_be_input else ():
        if role := next((role for role, (names, _) in _NAMES.items() if re.fullmatch(names, name)), ""):
            return role
    return ""


def _unit(text: str) -> tuple[str, str]:
    """What the numbers are multiplied by, and the rest of the text."""
    if per := _PER.search(text):
        number = int(re.sub("[ ,.']", "", per["number"] or "1"))
        return str(number * 10 ** int(per["power"] or 0) * _MULTIPLES.get(per["multiple"], 1)), text.replace(
            per[0], " "
        )
    return "%" if "%" in re.sub(r"[0-9] ?%", "", text) or _has("in percent", text) else "", text


def _interval_words(text: str) -> tuple[str, str, bool]:
    """The end that the words name, their level, and whether they surely name an interval."""
    if quantile := _QUANTILE.fullmatch(text):
        share = float((quantile[1] or quantile[2]).replace(",", "."))
        if share != 95 or not _has(_INTERVAL + "|lower|upper", text):
            return "low" if share < 50 else "high", f"{abs(100 - 2 * share):g}%", share not in (5, 95)
    level = _level(text)
    if not level and (tail := re.search(r"\blower \(?(2[.,]5|0[.,]5|5) ?%", text)):
        level = f"{100 - 2 * float(tail[1].replace(',', '.')):g}%"
    is_interval = _has(_INTERVAL, text) and not _ABOUT_AN_INTERVAL.search(text)
    ends = [end for end, names in _SURE_ENDS.items() if _has(names, text)]
    if len(ends) == 1:
        others = re.sub(rf"{_SURE_ENDS[ends[0]]}|{_ESTIMATE}|[\W\d]|end", "", text)
        return ends[0], level, is_interval or bool(level) or not others or not _has("lower|upper", text)
    short = [] if ends else [end for end, names in _SHORT_ENDS.items() if _has(names, text)]
    if len(short) == 1 and (
        not is_interval
        or re.search(rf"(?:{_INTERVAL}|\d\W*) ?\(?(?:{_SHORT_ENDS[short[0]]})\b|^\w+ ?(?:{_INTERVAL}|\d)", text)
    ):
        return short[0], level, is_interval or (bool(level) and not _has("to|from|up|min|max|left|right", text))
    return "", level if is_interval else "", is_interval or len(ends) == 2


def _level(text: str) -> str:
    """The number that belongs to the interval: 95 in `Day 90 mortality (95% CI)`, and none in `Week 52 (CI)`."""
    found = []
    for level in _LEVEL.finditer(text):
        before, after = re.findall(r"\w+", text[: level.start()])[-1:], re.findall(r"\w+", text[level.end() :])[:1]
        number = float((level["number"] or "0").replace(",", "."))
        is_marked = bool(level["sign"] or level["sigma"])
        if is_marked or (number in _BARE_LEVELS and not any(map(_TIME_POINT.fullmatch, before + after))):
            is_beside = _has(f"{_INTERVAL}|lower|upper", " ".join(before + after))
            found.append((is_beside, is_marked, level.start(), f"{number:g}%" if number else f"{level['sigma']} sigma"))
    return max(found)[-1] if found else ""


def _methods(text: str, named_in: Callable[[list[str]], str | None]) -> tuple[str, ...]:
    text = _NO_METHOD.sub("", text).replace("miettinen and ", "miettinen ")
    is_corrected = _has("continuity|correction|cc|yates", text) and not _has("without|no|uncorrected", text)
    names = (named_in(re.findall(r"[^\W\d]+", clause)) for clause in re.split(r";|,| and | or | otherwise ", text))
    return tuple(
        dict.fromkeys(
            f"{name}-cc" if is_corrected and name in ("wald", "wilson", "newcombe") else name for name in names if name
        )
    )


def markers(text: str) -> set[str]:
    """The footnote marks that a heading or a label bears."""
    return {"".join(found) for found in _MARKER.findall(text)}


def is_bare_percent(heading: str) -> bool:
    return bool(re.fullmatch(r"\W*(?:%|percent(?:age)?)\W*", heading, re.I))


def says_crude(heading: str) -> bool:
    return _has("crude|raw|un(?:adjusted|weighted|stratified)|univaria\\w+", plain_words(heading))


def sentences_about(own: set[str], others: set[str], notes: Iterable[str]) -> list[Wording]:
    """What the caption and footnotes say of a column with these marks. A note with another's mark is not about it."""
    said = []
    for note in notes:
        opening = _MARKER.match(note) or re.match(r"([a-z1-9])[ .):]", note)
        mark = "".join(opening.groups("")) if opening else ""
        if mark in own or mark not in others:
            # A marked note is about this interval whether or not it says so.
            said += [read_words("CI: " * (mark in own) + part) for part in re.split(r"(?<=[a-z)])[.;] +|\n", note)[:20]]
    return said
