"""The names by which R, scipy, statsmodels, astropy and the literature call the methods."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from verify.certified.errors import InputError
from verify.certified.inputs import exact_text, shape, shown
from verify.families.methods.catalog import METHODS, PLAIN_FELDMAN_COUSINS, Credible, HighestDensity, Method
from verify.families.methods.contrasts import CONTRASTS, ConditionalRates, Contrast
from verify.families.observation import Pair

T = TypeVar("T")

# The pattern for a prior takes quadratic time on a long run of spaces.
MAX_PRIOR_LENGTH = 500
LONGEST_NAME_WORDS = 5


def _inverted(aliases: dict[str, str]) -> dict[str, str]:
    return {alias: name for name, listed in aliases.items() for alias in listed.split()}


def _corrected(stem: str) -> str:
    endings = "cc", "continuitycorrected", "continuitycorrection", "withcontinuitycorrection", "yates"
    return " ".join([f"continuitycorrected{stem}", *(stem + ending for ending in endings)])


# Written without spaces and punctuation, as they are looked up.
_WALD = "wald normal asymptotic normalapproximation normalapprox"
_MID_P = "midp midpc midpexact"
_ONE_SAMPLE = _inverted(
    {
        "exact": "exact clopperpearson pearsonklopper garwood cp beta gamma chisquare chisq exactc "
        "binomtest poissontest poisexact frequentistconfidence",
        "wilson": "wilson score wilsonscore pearson",
        "wilson-cc": f"{_corrected('wilson')} {_corrected('wilsonscore')} scorecc",
        "prop.test": "proptest",
        "wald": f"{_WALD} poisapprox rootn",
        "wald-cc": _corrected("wald"),
        "log-wald": "logwald waldlog lognormal logtransformed",
        "byar": "byar byars byarapproximation byarsapproximation",
        "byar-half": "byarhalf",
        "agresti-coull": "agresticoull ac",
        "plus-four": "plusfour plus4 addfour add4",
        "logit": "logit logitwald waldlogit logittransformed",
        "probit": "probit",
        "cloglog": "cloglog loglog complementaryloglog",
        "likelihood-ratio": "likelihoodratio likelihood lrt lr",
        "profile": "profile profilelikelihood",
        "profile-adjusted": "profileadjusted",
        "mid-p": _MID_P,
        "blaker": "blaker blakers",
        "sterne": "sterne sternes minlike",
        "feldman-cousins": "feldmancousins feldmanandcousins fc",
        "feldman-cousins-plain": "feldmancousinsplain",
        "jeffreys": "jeffreys jeffrey jeff",
        "uniform": "uniform bayeslaplace laplace",
        "flat": "flat",
        "haldane": "haldane",
        "jeffreys-modified": "jeffreysmodified modifiedjeffreys jeffreymodified modifiedjeffrey",
    }
)
_TWO_SAMPLES = _inverted(
    {
        "exact": "exact conditional exactconditional conditionalexact exactcond fisher fisherexact fishertest "
        "poissontest clopperpearson",
        "mid-p": _MID_P,
        "miettinen-nurminen": "miettinennurminen miettinenandnurminen mn",
        "score": "score",
        "mee": "mee farringtonmanning",
        "koopman": "koopman",
        "newcombe": "newcombe newcomb wilson newcombewilson newcombescore hybridscore newcombehybridscore",
        "newcombe-cc": f"{_corrected('newcombe')} {_corrected('wilson')} scorecc",
        "wald": _WALD,
        "wald-cc": _corrected("wald"),
        "agresti-caffo": "agresticaffo ac",
        "katz": "katz katzlog",
        "katz-adjusted": "katzadjusted",
        "katz-narrowed": "katznarrowed",
        "woolf": "woolf woolflogit logit",
        "woolf-adjusted": "woolfadjusted haldaneanscombe",
        "log-wald": "logwald waldlog log lognormal",
    }
)
# All that packages mean by a name, with its usual meaning last. docs/conventions.md says which package means which.
_ONE_SAMPLE_MEANINGS = {
    "flat": ("uniform-pinned", "uniform"),
    "jeffreys": ("jeffreys-pinned", "jeffreys"),
    "byar": ("byar-half", "byar"),
    "profile": ("profile-adjusted", "likelihood-ratio"),
}
_WALD_ON_LOGS = ("katz-narrowed", "katz-adjusted", "katz", "woolf-adjusted", "woolf", "log-wald")
_TWO_SAMPLE_MEANINGS = {
    "score": ("mee", "newcombe", "koopman", "miettinen-nurminen"),
    "wald": (*_WALD_ON_LOGS, "wald"),
    "log-wald": _WALD_ON_LOGS,
    "katz": ("katz-adjusted", "katz"),
    "woolf": ("woolf-adjusted", "woolf"),
}
_MEASURES = _inverted(
    {
        "difference": "difference diff riskdifference rd",
        "ratio": "ratio riskratio relativerisk rr rateratio irr",
        "efficacy": "efficacy vaccineefficacy ve",
        "odds-ratio": "oddsratio or",
    }
)
_PINNING_WORDS = frozenset(["pinned", "astropy"])
_SHORTEST = re.compile(r"\b(hpdi?|hdi|shortest|highest[ -](posterior[ -])?density)\b")
_IDLE_WORDS = frozenset(["r", "scipy", "statsmodels", "interval", "ci", "method", "prior", "binomial", "poisson", "s"])
# In a heading these are more likely to be the quantity than the method.
_COMMON_WORDS = frozenset(
    [
        "beta",
        "gamma",
        "score",
        "normal",
        "pearson",
        "ac",
        "cp",
        "fc",
        "lr",
        "likelihood",
        "likelihoodratio",
        "profile",
        "log",
        "mn",
    ]
)
_ANY_PRIOR = frozenset(["bayes", "bayesian", "credible", "prior"])
_PRIOR = re.compile(r"(beta|gamma)? ?[(\[]?([^()\[\]a-df-z]+)[)\]]?([a-z -]*)")


@lru_cache(maxsize=256)
def methods_called(text: str, family: str) -> tuple[Method, ...]:
    """The method of this name or with this prior; all, if packages use the name for several, the usual one last."""
    rest, is_shortest = _SHORTEST.subn("", text.casefold())
    words = _words(rest)
    pinned = not _PINNING_WORDS.isdisjoint(words)
    ending = "-hpd" if is_shortest else "-pinned" if pinned else ""
    if len(rest) <= MAX_PRIOR_LENGTH and (prior := _PRIOR.fullmatch(rest.strip(" -"))) and re.search("[0-9]", prior[2]):
        return (_with_prior(_read_pair(prior, family), family, ending),)
    plain = "".join(word for word in words if word not in _PINNING_WORDS)
    name = _ONE_SAMPLE.get(plain) or _ONE_SAMPLE.get(plain.removeprefix("exact").removesuffix("exact"))
    known = {method.name: method for method in METHODS[family]} | {"exact": METHODS[family][0]}
    if family == "poisson":
        known[PLAIN_FELDMAN_COUSINS.name] = PLAIN_FELDMAN_COUSINS
    if is_shortest and (not plain or plain in _ANY_PRIOR):
        name = "jeffreys"
    if name in ("jeffreys", "uniform", "flat") and ending:
        return (known[name.replace("flat", "uniform") + ending],)
    if name == "jeffreys" and family != "binomial":  # No package pins it.
        return (known[name],)
    if name == "haldane":
        return (HighestDensity(name + ending, name) if is_shortest else Credible(name, name),)
    meant = _meanings(name or "", _ONE_SAMPLE_MEANINGS, known)
    # R's binom.test is the exact interval, but statsmodels' binom_test inverts another test.
    if not meant or (ending and "astropy" not in words) or "binom_test" in rest:
        choices = ", ".join(method.name for method in METHODS[family])
        raise InputError(f"method is {shown(text)}; the {family} methods are {choices}, or a prior such as (1, 2)")
    return meant


def method_called(text: str, family: str, prior: Pair | None = None) -> Method:
    """One method for a name. A prior completes the names that leave it open, and is refused with the rest."""
    _require_text(text, "method")
    if leaves_prior_open(text) and prior is None:
        raise InputError(f"method is {shown(text)}, which needs a prior; give one, or use the method jeffreys")
    if prior is None:
        return methods_called(text, family)[-1]
    if not takes_prior(text):
        raise InputError(f"the method {shown(text)} takes no prior; only 'credible' and 'hpd' do")
    return _with_prior(prior, family, "" if leaves_prior_open(text) else "-hpd")


def leaves_prior_open(text: str) -> bool:
    """Whether a method such as `bayesian` needs a prior to mean anything."""
    return text.casefold() in _ANY_PRIOR


def takes_prior(text: str) -> bool:
    return leaves_prior_open(text) or bool(_SHORTEST.fullmatch(text.casefold().strip()))


def measure_called(text: str | None, family: str) -> str:
    """The measure of this name, or the family's first."""
    if family not in CONTRASTS:
        raise InputError(f"two {family} samples cannot be compared; use binomial or poisson samples")
    if text is None:
        return next(iter(CONTRASTS[family]))
    _require_text(text, "measure")
    measure = text if text in CONTRASTS[family] else _MEASURES.get("".join(_words(text)), "")
    if measure not in CONTRASTS[family]:
        raise InputError(f"measure is {shown(text)}; the {family} measures are {', '.join(CONTRASTS[family])}")
    return measure


def contrast_called(text: str | None, family: str, measure: str) -> Contrast:
    """The usual method of this name for two samples, or the measure's first."""
    return CONTRASTS[family][measure][0] if text is None else contrasts_called(text, family, measure)[-1]


def contrasts_called(text: str, family: str, measure: str) -> tuple[Contrast, ...]:
    """As `methods_called`, for two samples. For rates the name may be a prior on the share."""
    _require_text(text, "method")
    known = {contrast.name: contrast for contrast in CONTRASTS[family][measure]}
    if meant := _meanings(_TWO_SAMPLES.get("".join(_words(text)), ""), _TWO_SAMPLE_MEANINGS, known):
        return meant
    if family == "poisson" and re.search("[0-9]|jeff|uniform|haldane", text.casefold()):
        return (on_share(methods_called(text, "binomial")[-1], measure),)
    priors = ", or a prior such as beta(0.7, 1)" if family == "poisson" else ""
    raise InputError(f"method is {shown(text)}; the methods for a {family} {measure} are {', '.join(known)}{priors}")


def on_share(method: Method, measure: str) -> Contrast:
    """The comparison of two rates by a prior on the first sample's share of the events."""
    if type(method) is not Credible:
        raise InputError(f"two rates cannot be compared by {method.name}; give a plain prior, such as beta(0.7, 1)")
    return ConditionalRates(method.name, measure, method, uses_z=False)


def method_named_in(words: Sequence[str]) -> str | None:
    """The longest run of a heading's words that is the name of a method for one sample."""
    is_shortest = bool(_SHORTEST.search(" ".join(words)))
    for alias in _runs(words):
        if alias in _ONE_SAMPLE:
            name = _ONE_SAMPLE[alias]
            return f"{name}-hpd" if is_shortest else name if _PINNING_WORDS.isdisjoint(words) else f"{name}-pinned"
    return "hpd" if is_shortest else None


def contrast_named_in(words: Sequence[str]) -> str | None:
    """The same for two samples. `contrasts_called` takes the name."""
    return next((_TWO_SAMPLES[alias] for alias in _runs(words) if alias in _TWO_SAMPLES), None)


def _meanings(name: str, meanings: Mapping[str, tuple[str, ...]], known: dict[str, T]) -> tuple[T, ...]:
    return tuple(known[one] for one in meanings.get(name, (name,)) if one in known)


def _runs(words: Sequence[str]) -> Iterator[str]:
    for length in range(LONGEST_NAME_WORDS, 0, -1):
        for start in range(len(words) - length + 1):
            if (alias := "".join(words[start : start + length])) not in _COMMON_WORDS:
                yield alias


def _words(text: str) -> list[str]:
    joined = re.sub(r"poisson\W?test", "poissontest", text.casefold())  # Keep R's poisson.test as one word.
    return [word for word in re.findall(r"[^\W_]+", joined) if word not in _IDLE_WORDS]


def _require_text(text: object, name: str) -> None:
    if not isinstance(text, str):
        raise InputError(f"{name} must be a name, not {shown(text)}")


def _read_pair(prior: re.Match[str], family: str) -> Pair:
    kind, written = _prior_kind(family), prior[2].strip()
    pair = written.replace(",", ".").split(";") if ";" in written else re.split(", *| +", written)
    if len(pair) != 2 or prior[1] not in (None, kind) or set(_words(prior[3])) - {"pinned"}:
        raise InputError(
            f"prior is {shown(prior[0])}; a {family} prior is two numbers, such as {kind}(0.5, 1), "
            "which -pinned or -hpd may follow"
        )
    first, second = (shape(text.strip(), "a prior's parameter", zero_allowed=True) for text in pair)
    return first, second


def _with_prior(prior: Pair, family: str, ending: str) -> Method:
    name = f"{_prior_kind(family)}({exact_text(prior[0])}, {exact_text(prior[1])}){ending}"
    return HighestDensity(name, prior) if ending == "-hpd" else Credible(name, prior, pinned=bool(ending))


def _prior_kind(family: str) -> str:
    return "gamma" if family == "poisson" else "beta"
