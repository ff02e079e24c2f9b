"""A convention is a family, a method and a level, by which all the intervals of a series may have been made."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from verify.tables.inference.priors import COMMON, DENIED, LATER, OTHER_LEVEL, PREFERRED, RARE, SWITCHED, USUAL
from verify.tables.layout.statements import Elsewhere
from verify.tables.questions import Question, Recipe, usual_methods
from verify.tables.settings import AnyMethod, read_level

# How many of a family's first methods are common, if not three.
COMMON_METHODS = {"poisson": 4}
LEVELS = ("95%", "90%", "99%", "80%", "99.8%", "97.5%", "98%", "1 sigma", "2 sigma")


class Convention(NamedTuple):
    """With no methods, they are those stated. With no level, it is the one stated, or else 95%."""

    family: str
    methods: tuple[AnyMethod, ...] = ()
    level: str = ""

    def recipes(self, question: Question) -> tuple[Recipe, ...]:
        """The ways in which the ends may rightly have been computed. A method that the table states overrules ours."""
        return _recipes(question.methods, self.methods, question.family, question.measure)


@lru_cache(maxsize=512)
def _recipes(
    stated: tuple[AnyMethod, ...], inferred: tuple[AnyMethod, ...], family: str, measure: str
) -> tuple[Recipe, ...]:
    usual = usual_methods(family, measure)
    names = [method.name for method in inferred]
    methods = stated or (*(inferred or usual[:1]), *(one for one in usual if one.variant_of in names))
    return tuple(Recipe(method, flag) for method in methods for flag in (False, True)[: 1 + method.uses_z])


def tiers(
    questions: Mapping[str, Question], elsewhere: Elsewhere, *, states_level: bool, is_bars: bool
) -> Iterator[dict[Convention, float]]:
    """All conventions with their priors, in tiers from the common to the rare, so that a search can stop early.

    `questions` has one for each family that is allowed, the likelier family first.
    """
    first: dict[Convention, float] = {}
    rest: dict[Convention, float] = {}
    rare: dict[Convention, float] = {}
    for place, (family, question) in enumerate(questions.items()):
        cost = USUAL if place else 1
        if question.methods:
            (rest if place else first)[Convention(family)] = cost
            cost *= DENIED
        methods = [one for one in usual_methods(family, question.measure) if not one.variant_of]
        preferred = {one.variant_of or one.name for one in elsewhere.preferred(family, question.measure)}
        for rank, method in enumerate(methods):
            is_common = rank < COMMON_METHODS.get(family, 3)
            tier = first if is_common and cost == 1 else rare if method.rare else rest
            prior = COMMON if is_common else RARE if method.rare else USUAL
            if method.name in preferred and cost == 1:
                tier, prior = first, PREFERRED
            tier[Convention(family, (method,))] = cost * prior * LATER**rank
            if family == "poisson" and is_common and rank and not question.measure:
                rest[Convention(family, (methods[0], method))] = cost * SWITCHED
    own, cost = next(iter(questions.values())).level, DENIED if states_level else OTHER_LEVEL
    others = [level for level in LEVELS if read_level(level) != own]
    at_other_levels = {one._replace(level=level): cost * first[one] for level in others for one in first}
    if not states_level:
        said = [level for level in others if level in elsewhere.levels]
        first |= {one._replace(level=level): USUAL * prior for level in said for one, prior in first.items()}
    if is_bars and not states_level:  # An error bar is as often one standard error.
        first |= {one._replace(level="1 sigma"): prior for one, prior in first.items()}
    yield from (first, rest, {one: prior for one, prior in at_other_levels.items() if one not in first}, rare)
