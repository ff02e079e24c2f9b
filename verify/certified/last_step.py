"""The short step from a seed to a quantile, by the density's Taylor series (docs/method.md, "The last step")."""

from typing import Any

from flint import arb
from gmpy2 import mpz, xmpz

from verify.certified.local_density import LocalDensity
from verify.certified.precision import NOT_A_NUMBER, fixed_point_ball, power_of_two

# The cubic errs by the fourth power of a seed's error, so it serves up to about this precision.
CUBIC_BITS = 140
# The cubic's bound is derived for a squared K A below this.
CUBIC_REACH = 2.0**-8
# The root's error is about 2**4 units a term; these bits hide it, with the log2 of the number of terms.
SERIES_GUARD_BITS = 5
# Terms this small are within the rounding error.
CUTOFF_BITS = 2
# The series' bound is derived for terms that fall by this many bits each.
LEAST_BITS_A_TERM = 3
# Newton's method doubles the correct bits, less a few that rounding takes.
NEWTON_GUARD_BITS = 4


def odds_factor(local: LocalDensity, area: arb, bits: int) -> arb:
    """The factor on the odds that takes `area` densities off the lower tail, to about 2**-bits; NaN if it is far."""
    if bits <= CUBIC_BITS:
        step, error = cubic_step(local, area)
        if error < power_of_two(-bits):
            return (arb(0, error) - step).exp()
    return 1 - step_with_area(local, area, bits)


def cubic_step(local: LocalDensity, area: arb) -> tuple[arb, arb]:
    """The fall in the log-odds, by three terms of the inverse series, and a bound on the rest."""
    alpha, beta, x, y = local
    scale = x + y
    step, reach = cubic_terms(area, arb(alpha - beta) / scale, arb(alpha * x + beta * y) / (scale * scale))
    if not reach < CUBIC_REACH:
        return NOT_A_NUMBER, NOT_A_NUMBER
    return step, 2 * abs(area) * reach * reach.abs_upper().sqrt()


def cubic_terms(area: Any, slope: Any, curvature: Any) -> tuple[Any, Any]:
    """The step, and the square of K A, for a ball or an array of balls."""
    square, pull = area * area, area * slope
    second_order = pull * pull + square * curvature
    return area + area * (pull / 2 + (second_order + pull * pull) / 6), second_order + square


def step_with_area(local: LocalDensity, area: arb, bits: int) -> arb:
    """The w at which rho's integral from 0 is `area`, to about 2**-bits; NaN if it is too far from the point."""
    if not area.is_finite():
        return NOT_A_NUMBER
    middle, exponent = map(int, area.mid().man_exp())
    radius, radius_exponent = map(int, area.rad().man_exp())
    # Work in u = w * 2**shift, where the root is within about 1/2.
    shift = bits - SERIES_GUARD_BITS
    if middle:
        shift = min(shift, -1 - exponent - middle.bit_length())
    bits_a_term = shift - _steepness(local)
    if bits_a_term < LEAST_BITS_A_TERM or (radius and radius_exponent > -shift):
        return NOT_A_NUMBER
    bits += SERIES_GUARD_BITS + (bits // bits_a_term + 2).bit_length()
    terms, error = density_terms(local, shift, bits - shift, CUTOFF_BITS)
    target, target_error = _shifted(middle, exponent + bits), _shifted(radius, radius_exponent + bits) + 2
    start = _propose(terms, target, bits - shift, bits_a_term)
    found = prove_root(terms, error, target, target_error, *start, bits - shift)
    return NOT_A_NUMBER if found is None else fixed_point_ball(*found, bits)


def density_terms(local: LocalDensity, shift: int, bits: int, cutoff_bits: int) -> tuple[list[int], int]:
    """The Taylor terms of rho at w = 2**-shift in units of 2**-bits, down to two of `cutoff_bits` bits.

    Also a bound on the sum of the absolute errors of all terms, those left out included.
    """
    if shift - _steepness(local) < LEAST_BITS_A_TERM:
        raise ValueError("the step is too long for this density")
    alpha, beta, x, y = local
    scale = x + y
    near, near_step = xmpz(scale + beta - alpha << shift), mpz(scale + x << shift)
    far, far_step = xmpz(beta), mpz(x)
    divisor_step = mpz(scale << 2 * shift)
    divisor = xmpz(divisor_step)
    previous, term = 0, mpz(1) << bits
    terms = [term]
    while term.bit_length() > cutoff_bits or previous.bit_length() > cutoff_bits:
        previous, term = term, (near * term - far * previous) // divisor
        terms.append(term)
        near += near_step
        far += far_step
        divisor += divisor_step
    return terms, 2 * len(terms) + 2 * ((1 << cutoff_bits) + 2)


def prove_root(
    terms: list[int], error: int, target: int, target_error: int, start: int, start_bits: int, bits: int
) -> tuple[int, int] | None:
    """One Newton step from start / 2**start_bits: the u whose true area is the true target, and its error."""
    one, count = 1 << bits, len(terms)
    variation = sum(map(abs, terms)) - one
    first = start << bits - start_bits
    # For |u| <= 1 the area's derivative, rho, is then at least 1/2, and the computed one is positive ...
    if 2 * (variation + error + count) > one or abs(first) > one:
        return None
    step = _newton_step(terms, target, start, start_bits, bits)
    slope_error = error + count + (count * variation * abs(step) >> bits) + 1
    miss = error + target_error + 2 * count + 3 + (abs(step) * slope_error >> bits) + 1
    # ... so the true root is within twice the miss, provided that this stays within |u| <= 1.
    return (first - step, 2 * miss) if abs(first - step) + 2 * miss <= one else None


def _propose(terms: list[int], target: int, bits: int, bits_a_term: int) -> tuple[int, int]:
    """A point from which one Newton step gives `bits`, and the bits after its binary point."""
    half = min(max(bits - bits_a_term, 0) // 2 + 2 * NEWTON_GUARD_BITS, bits)
    dropped = bits - half
    target >>= dropped
    if half <= 2 * (bits_a_term + NEWTON_GUARD_BITS):
        return target - (terms[1] * target * target >> bits + half + 1), half
    terms = [term >> dropped for term in terms[: half // bits_a_term + 2]]
    start, start_bits = _propose(terms, target, half, bits_a_term)
    return (start << half - start_bits) - _newton_step(terms, target, start, start_bits, half), half


def _newton_step(terms: list[int], target: int, point: int, point_bits: int, bits: int) -> int:
    """(area - target) / rho at point / 2**point_bits, by Horner's rule. Within 1, each floor costs under one unit."""
    area = slope = 0
    for k in range(len(terms), 0, -1):
        term = terms[k - 1]
        area = (area + term // k) * point >> point_bits
        slope = term + (slope * point >> point_bits)
    return (area - target << bits) // slope


def _steepness(local: LocalDensity) -> int:
    """The log2 of a bound on 1, |1 - alpha + beta| and sqrt(beta)."""
    alpha, beta, x, y = local
    return max((abs(alpha - beta) // (x + y)).bit_length(), (beta // (x + y)).bit_length() // 2) + 1


def _shifted(value: int, exponent: int) -> int:
    return value << exponent if value and exponent >= 0 else value >> max(-exponent, 0)
