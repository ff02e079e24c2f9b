"""The intervals that rest on the normal approximation, as formulas for balls, recipes and arrays.

Each gives one end from the count, the sample's size, a positive z, and a sign: -1 for the lower end, 1 for the upper.
"""

from typing import Any

from verify.certified.arithmetic import absolute, exp, log, minimum, normal_cdf, normal_isf, normal_pdf, sqrt


def binomial_wald(x: Any, n: Any, z: Any, sign: Any) -> Any:
    return (x + sign * z * sqrt(x * (n - x) / n)) / n


def corrected_wald(x: Any, n: Any, z: Any, sign: Any) -> Any:
    return binomial_wald(x, n, z, sign) + sign / (2 * n)


def agresti_coull(x: Any, n: Any, z: Any, sign: Any) -> Any:
    return binomial_wald(x + z * z / 2, n + z * z, z, sign)


def plus_four(x: Any, n: Any, z: Any, sign: Any) -> Any:
    return binomial_wald(x + 2, n + 4, z, sign)


def binomial_score(x: Any, n: Any, z: Any, sign: Any) -> Any:
    square = z * z
    return (x + square / 2 + sign * z * sqrt(x * (n - x) / n + square / 4)) / (n + square)


def corrected_score(x: Any, n: Any, z: Any, sign: Any) -> Any:
    return binomial_score(x + sign / 2, n, z, sign)


def prop_test(x: Any, n: Any, z: Any, sign: Any) -> Any:
    """R's prop.test caps the correction at the distance from its null value, one half."""
    return binomial_score(x + sign * minimum(absolute(2 * x - n), 1) / 2, n, z, sign)


def logit(x: Any, n: Any, z: Any, sign: Any) -> Any:
    return x / (x + (n - x) * exp(-sign * z * sqrt(n / (x * (n - x)))))


def probit(x: Any, n: Any, z: Any, sign: Any) -> Any:
    centre = -normal_isf(x / n)
    # The standard error is the proportion's, over the normal density at the centre.
    return normal_cdf(centre + sign * z * sqrt(x * (n - x) / n) / (n * normal_pdf(centre)))


def cloglog(x: Any, n: Any, z: Any, sign: Any) -> Any:
    """On the scale of log(-log p)."""
    log_p = log(x / n)
    return exp(log_p * exp(sign * z * sqrt((n - x) / (n * x)) / log_p))


def poisson_wald(y: Any, exposure: Any, z: Any, sign: Any) -> Any:
    return (y + sign * z * sqrt(y)) / exposure


def poisson_score(y: Any, exposure: Any, z: Any, sign: Any) -> Any:
    return (y + z * z / 2 + sign * z * sqrt(y + z * z / 4)) / exposure


def log_wald(y: Any, exposure: Any, z: Any, sign: Any) -> Any:
    return y * exp(sign * z / sqrt(y)) / exposure


def byar(y: Any, exposure: Any, z: Any, sign: Any) -> Any:
    """Wilson and Hilferty's cube for each exact end, so the upper has a count of y + 1."""
    return _cube(y + (1 + sign) / 2, exposure, z, sign)


def byar_half(y: Any, exposure: Any, z: Any, sign: Any) -> Any:
    return _cube((2 * y + 1) / 2, exposure, z, sign)


def _cube(shape: Any, exposure: Any, z: Any, sign: Any) -> Any:
    root = 1 - 1 / (9 * shape) + sign * z / (3 * sqrt(shape))
    return shape * root * root * root / exposure
