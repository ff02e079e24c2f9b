"""What R's binom.test and poisson.test, and SAS's PROC FREQ, print for one sample, set out as a table."""

import re
from collections.abc import Iterator

_LINES = r"(?:.*\n){0,12}?"
_LIMITS = r" *([\d.]+%) Lower Conf Limit +(\S+)\s+[\d.]+% Upper Conf Limit +(\S+)"
_PRINTOUT = re.compile(
    r"number of (?:successes|events) = (\d+), (number of trials|time base) = ([\d.e+]+),.*\n(?:.*\n){1,2}?"
    r"[#> ]*([\d.]+) percent confidence interval:\n[#> ]*(\S+) +(\S+)"
    rf"|Proportion +([\d.]+)\s+ASE +\S+ *\n{_LIMITS}\s+Exact Conf Limits *\n{_LIMITS}{_LINES} *Sample Size = (\d+)"
)


def find_printouts(text: str) -> Iterator[tuple[re.Match[str], list[list[str]]]]:
    for found in _PRINTOUT.finditer(text):
        if found[1]:
            count, unit, size, level, low, high = found.groups()[:6]
            sides = "upper" if "is less than" in found[0] else "lower" if "is greater than" in found[0] else "two"
            sample = ["x", "n" if unit.endswith("trials") else "exposure", "sides"]
            rows = [[count, size, sides, f"{level}%", "exact", low, high]]
        else:
            estimate, level, low, high, exact_level, exact_low, exact_high, size = found.groups()[6:]
            sample = ["n", "proportion"]
            rows = [
                [size, estimate, level, "wald", low, high],
                [size, estimate, exact_level, "exact", exact_low, exact_high],
            ]
        yield found, [[*sample, "level", "method", "lower", "upper"], *rows]
