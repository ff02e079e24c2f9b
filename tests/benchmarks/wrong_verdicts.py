"""A hunt for a wrong verdict of `verify.claim`. Each proof and each counterexample is checked in mpmath.

Run it with `python -m tests.benchmarks.wrong_verdicts`, for random claims over the whole vocabulary. Given files of
claims, as JSON lines with `statement`, `given` and `integers`, it tries near misses of those instead. A suspect is
printed for a person to look into: mpmath can be wrong too, and cannot tell a tie from a gap of 1e-55.
"""

import argparse
import json
import re
import sys
import time
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from random import Random

import verify
from proofs.claims import ClaimError, parse, read_expression
from tests.proofs.model import TooLarge, holds, mp
from tests.verify.evaluate.support import LEAVES, MARKS, SHAPES, is_defined, is_true, oracle, some_text
from verify.certified.errors import InputError

BEYOND_THE_ORACLE = (TooLarge, ArithmeticError, ValueError, mp.NoConvergence)
VALUES = [*MARKS, *(Fraction(text) for text in ("3", "4", "5", "12", "40", "1/1000", "999/1000", "1/4", "9/10"))]
POINTS, DRAWS = 40, 1500
RANGES = ["0<#<1", "0<=#<=1", "0<#<=2", "-1<=#<=1", "#>0", "#>=0", "#>=1", "1/2<=#<3", "#<0"]
MORE_SHAPES = [
    *("diff({}*x, x)", "Integral({}*s, (s, 0, {}))", "Sum({}*k, (k, 1, n))", "Sum({}/2**k, (k, 0, oo))"),
    *("Limit({} + {}/s, s, oo)", "Product({}, (k, 1, n))", "erfc({})", "norm_ppf({})", "beta_ppf({}, {}, 2)"),
    *("gamma_ppf({}, {})", "chi2_cdf({}, {})", "f_cdf({}, 2, {})", "beta_pdf({}, {}, 1)", "poisson_pmf(n, {})"),
]  # fmt: skip
# Each is a law for most values, and false or undefined for some.
NEAR_LAWS = [
    *("A/A == 1", "sqrt(A**2) == A", "sqrt(A)**2 == A", "log(A*B) == log(A) + log(B)", "exp(log(A)) == A", "A**0 == 1"),
    *("(A**2)**(1/2) == A", "log(A**2) == 2*log(A)", "(A*B)**n == A**n*B**n", "(A**B)**2 == A**(2*B)", "0**A == 0"),
    *("gamma(A + 1) == A*gamma(A)", "binomial(A, B) == binomial(A, A - B)", "binomial(A, B) > 0", "ceil(A) > A"),
    *("floor(A + B) == floor(A) + floor(B)", "abs(A) > 0", "A**2 > 0", "exp(A) > 1 + A", "log(A) < A - 1"),
    *("max(A, B) > min(A, B)", "beta_cdf(A, B, 1) == A**B", "gamma_cdf(A, 1) == 1 - exp(-A)", "0*A == 0"),
    *("beta_ppf(beta_cdf(A, B, 2), B, 2) == A", "gamma_cdf(A, B + 1) < gamma_cdf(A, B)", "Sum(A, (k, 1, n)) == n*A"),
    *("Sum(A**k, (k, 0, oo)) == 1/(1 - A)", "Sum(A**k, (k, 1, n)) == (A**n - 1)*A/(A - 1)", "Limit(A**s, s, oo) == 0"),
    *("Integral(1/s, (s, A, B)) == log(B/A)", "Integral(s**A, (s, 0, 1)) == 1/(A + 1)", "Limit(s/(s + A), s, 0) == 0"),
    *("Integral(exp(-A*s), (s, 0, oo)) == 1/A", "diff(abs(A), x)**2 == diff(A, x)**2", "Product(A, (k, 1, n)) == A**n"),
    *("Sum(binom_pmf(k, n, A), (k, 0, n)) == 1", "poisson_cdf(A, B) < 1", "binom_sf(n, 5, A) > 0", "norm_cdf(A) > 1/2"),
]  # fmt: skip
NUMBER = re.compile(r"(?<![\w.])\d+(\.\d+)?(?![\w.])")
SLIPS = [
    *((r"<=", "<"), (r">=", ">"), (r"<(?!=)", "<="), (r">(?!=)", ">="), (r"\+", "-"), (r"(?<=[\w)])-", "+")),
    (r"[^,()]+,|,[^,()]+$", ""),
]


def points(random, statement):
    """Some that meet the conditions."""
    found = 0
    for _ in range(DRAWS if statement.variables else 1):
        point = {}
        for name in statement.variables:
            value = random.choice([*VALUES, *point.values(), *(Fraction(random.randint(-9, 300), 101) for _ in VALUES)])
            point[name] = Fraction(round(value)) if name in statement.integers else value
        with suppress(*BEYOND_THE_ORACLE):
            if all(is_defined(each, point) and is_true(each, point) for each in statement.conditions):
                yield point
                if (found := found + 1) == POINTS:
                    return


def check(random, result):
    """Whether mpmath agrees, and if not, where. None if it could not look."""
    statement, agrees = result.formal, None
    if result.verdict == "refuted":
        with suppress(*BEYOND_THE_ORACLE):
            point = {name: oracle(read_expression(text), {}) for name, text in result.witness.items()}
            is_met = all(holds(premise, point) for premise in statement.premises)
            return is_met and not holds(statement.conclusion, point), result.witness
        return None, None
    for point in points(random, statement):
        with suppress(*BEYOND_THE_ORACLE):
            if not (is_defined(statement.conclusion, point) and is_true(statement.conclusion, point)):
                return False, {name: str(value) for name, value in point.items()}
            agrees = True
    return agrees, None


def near_miss(random, claims):
    claim = random.choice(claims)
    texts, which = [claim["statement"], claim["given"]], random.randrange(2)
    pattern, replacement = random.choice([*SLIPS, *[(NUMBER, None)] * 4])
    if not (matches := list(re.finditer(pattern, texts[which]))):
        return near_miss(random, claims)
    match = random.choice(matches)
    if replacement is None:
        replacement = f"({match[0]}{random.choice('+-')}{random.choice(('1', '0.1', '0.001', '1e-9'))})"
    texts[which] = texts[which][: match.start()] + replacement + texts[which][match.end() :]
    return *texts, claim["integers"]


def random_claim(random):
    """A near law, or a bound that the extreme among some sampled values meets, or misses by a hair."""
    is_law = random.random() < 0.5
    if is_law:
        parts = {letter: f"({some_text(random, random.randint(0, 1))})" for letter in "AB"}
        text = re.sub(r"\b[AB]\b", lambda match: parts[match[0]], random.choice(NEAR_LAWS))
    else:
        text = some_text(random, random.randint(1, 3), LEAVES, SHAPES + MORE_SHAPES)
    names = sorted((parse(text).conclusion if is_law else read_expression(text)).free)
    given = ", ".join(random.choice(RANGES).replace("#", name) for name in names)
    integers = "n" if "n" in names else ""
    if is_law:
        return text, given, integers
    statement, values = parse(f"{text} == 0", given, integers), []
    for point in points(random, statement):
        with suppress(*BEYOND_THE_ORACLE):
            values += [oracle(statement.conclusion.args[0], point)] if is_defined(statement.conclusion, point) else []
    if not (values and names):
        return random_claim(random)
    value, sign = random.choice(((min(values), ">"), (max(values), "<")))
    return f"{text} {sign}{random.choice(('', '='))} {mp.nstr(value, random.choice((2, 6, 20)))}", given, integers


def trial(random, claims=(), timeout=5):
    """The verdict on one claim, whether mpmath could look at it, and what is suspect about it, if anything."""
    try:
        claim = near_miss(random, claims) if claims else random_claim(random)
        result = verify.claim(*claim, timeout=timeout, repairs=False)
    except (ClaimError, InputError):
        return "refused", True, None
    agrees, point = check(random, result) if result.verdict != "undecided" else (True, None)
    faults = [text for text in (result.reason or "", *result.tried) if "fault" in text or " failed: " in text]
    return result.verdict, agrees is not None, (claim, point or faults) if agrees is False or faults else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=300, help="for the whole hunt")
    parser.add_argument("--timeout", type=float, default=5, help="for one claim")
    options = parser.parse_args()
    claims = [json.loads(line) for path in options.files for line in path.read_text(encoding="utf-8").splitlines()]
    random, counts, end = Random(options.seed), Counter(), time.monotonic() + options.seconds
    while time.monotonic() < end:
        verdict, is_checked, suspect = trial(random, claims, options.timeout)
        counts.update({verdict: 1, "unchecked": not is_checked, "suspect": bool(suspect)})
        if suspect:
            print(verdict, *suspect, flush=True)
    print(", ".join(f"{counts[kind]} {kind}" for kind in sorted({*counts, "suspect"})))
    return bool(counts["suspect"])


if __name__ == "__main__":
    sys.exit(main())
