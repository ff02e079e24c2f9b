"""Each way to prove an inequality, on a claim from the literature and on a false one beside it."""

import pytest

from proofs.claims import parse
from proofs.kernel.terms import substitute, variable
from proofs.prover.index import listed, listed_lemmas
from proofs.prover.numerics import Numerics
from proofs.prover.outcomes import Failure
from proofs.prover.proving import prove
from proofs.statement import Statement
from proofs.tactics import Proof
from tests.shares import one_in
from verify.claims.proving import Certificate, by_prover
from verify.claims.sides import refutations

TAIL = "Sum(binomial(n,j)*p**j*(1-p)**(n-j), (j,k,n))"
BEYOND_MEAN = "0<p<1, n>=1, n*p<=k<=n | n,k"
DIVERGENCE = "(k*log(k/(n*p)) + (n-k)*log((n-k)/(n*(1-p))))"
COVERED = "(j==0 or beta_ppf(a/2,j,n-j+1)<=p) and (j==n or p<=beta_ppf(1-a/2,j+1,n-j))"
# The claim with a gap in it, its conditions, what fills the gap to make it true, and what to make it false.
PAIRS = [
    ("1 - norm_cdf(x) < {}*norm_pdf(x)/x", "x>0", "1", "0.999"),
    ("p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= {}*(p-q)**2", "0<p<1, 0<q<1", "2", "2.01"),
    ("1 - p + p*exp(t) <= exp(p*t + t**2/{})", "0<=p<=1", "8", "8.01"),
    ("log(1+x) >= 2*x/({}+x)", "x>=0", "2", "1.999"),
    (TAIL + " <= exp(-{}*(k-n*p)**2/n)", BEYOND_MEAN, "2", "2.01"),
    ("binom_sf(k-1,n,p) <= exp(-{}*n*(k/n-p)**2)", BEYOND_MEAN, "2", "2.01"),
    ("beta_cdf(p,k,n-k+1) <= {}*n*p/k", "0<p<1, 1<=k<=n | n,k", "1", "0.999"),
    ("gamma((x+y)/2)**2 <= {}*gamma(x)*gamma(y)", "x>0, y>0", "1", "0.999"),
    ("gamma(2*x) == 2**(2*x-1)*gamma(x)*gamma(x+1/2)/{}", "x>0", "gamma(1/2)", "1.7724538509"),
    ("factorial(n) < sqrt(2*pi*n)*(n/e)**n*exp(1/({}*n))", "n>=1 | n", "12", "12.001"),
    ("digamma(x) < log(x) - 1/({}*x)", "x>0", "2", "1.5"),
    ("gamma_ppf(1/2, a) < a - {}", "a>0", "0", "0.001"),
    ("beta_cdf(p,12,24) <= {}", "0<p<=0.2", "0.05", "0.03"),
    ("beta_ppf(0.95,1,n) < {}/n", "n>=1 | n", "3", "2.99"),
    ("Sum(binom_pmf(j,n,p)*Indicator(" + COVERED + "), (j,0,n)) >= 1 - {}*a", "0<a<1, 0<p<1, n>=1 | n", "1", "0.5"),
    ("gamma(x+1)/gamma(x+s) > (x+s/{})**(1-s)", "x>0, 0<s<1", "2", "1.9"),
    ("factorial(n) <= ((n+1)/{})**n", "n>=1 | n", "2", "2.001"),
    ("gamma(x+y) >= {}*gamma(x)*gamma(y)", "x>=1, y>=1", "1", "1.001"),
    ("log(factorial(n)) >= n*log(n) - n + {}", "n>=1 | n", "1", "1.001"),
    ("binomial(n,k)*(k/n)**k*(1-k/n)**(n-k) >= sqrt(n/({}*k*(n-k)))", "1<=k<n | n,k", "8", "7.99"),
    ("gamma_ppf(a,y) >= y - sqrt({}*y*log(1/a))", "0<a<1, y>=1 | y", "2", "1"),
    ("(1-exp(-{}*gamma(1+a)**(-1/a)*x))**a <= gamma_cdf(x,a)", "x>0, a>1", "1", "1.01"),
    (TAIL + " <= {}*binom_pmf(k,n,p)*(k+1)*(1-p)/(k+1-(n+1)*p)", BEYOND_MEAN, "1", "0.999"),
    ("binom_cdf(k,n,p) >= norm_cdf(sqrt({}*" + DIVERGENCE + "))", "0<p<1, 0<n*p<k<n | n,k", "2", "3"),
    ("Integral(t*exp(-t), (t,0,oo)) == {}", "", "1", "1.001"),
    ("Limit((1+x/n)**n, n, oo) == exp({}*x)", "x>0", "1", "1.001"),
    ("diff(gamma_cdf(t,a), t) == t**(a-{})*exp(-t)/gamma(a)", "t>0, a>0", "1", "0.999"),
]
ELEMENTARY = PAIRS[:4]  # on the others, a prover without samples takes minutes to give up
CAN_BE_EVALUATED = [pair for pair in PAIRS if "oo" not in pair[0]]


def filled(statement, given, filling):
    return parse(statement.format(filling), *given.split("|"))


@pytest.mark.parametrize(("statement", "given", "true", "false"), one_in(6, PAIRS))
def test_the_claim_is_proved(statement, given, true, false):
    assert isinstance(by_prover(filled(statement, given, true)), Certificate)


@pytest.mark.parametrize(("statement", "given", "true", "false"), one_in(6, CAN_BE_EVALUATED))
def test_its_near_miss_is_refuted(statement, given, true, false):
    assert any(getattr(found, "witness", None) for found in refutations(filled(statement, given, false)))


@pytest.mark.parametrize(("statement", "given", "true", "false"), one_in(len(ELEMENTARY), ELEMENTARY))
def test_the_kernel_alone_stops_the_near_miss(statement, given, true, false, monkeypatch):
    """With no sample points to warn it off, the prover goes as far as the kernel lets it."""
    monkeypatch.setattr("proofs.prover.search.BUDGET", 20_000)
    assert isinstance(prove(filled(statement, given, false), Numerics()), Failure)


# The prover rewrites these long statements, or runs out of effort, before it comes to the theorem.
NOT_FOUND = ("beta-posterior-mode", "uniform-posterior-mode", "negative-binomial-exact-upper")
NOT_FOUND += ("binomial-ends-merge", "poisson-ends-merge")
FINDABLE = [lemma for lemma in listed_lemmas() if lemma is listed(lemma.name) and lemma.name not in NOT_FOUND]
PARTS = [lemma for lemma in listed_lemmas() if lemma is not listed(lemma.name)]


@pytest.mark.parametrize("lemma", one_in(55, FINDABLE), ids=lambda lemma: lemma.name)
def test_a_listed_theorem_is_found_under_other_names(lemma):
    stated = lemma.statement
    names = {name: variable(f"v{place}") for place, name in enumerate(reversed(stated.variables))}
    conclusion, *conditions = (substitute(part, names) for part in (stated.conclusion, *stated.conditions))
    renamed = Statement(conclusion, tuple(conditions), tuple(names[name].name for name in stated.integers))
    assert isinstance(by_prover(renamed), Certificate)


@pytest.mark.parametrize("lemma", one_in(30, PARTS), ids=lambda lemma: lemma.name)
def test_each_part_of_a_theorem_is_proved_in_a_claims_words(lemma):
    theorem = lemma.theorem(Proof())
    assert (theorem.conclusion, theorem.hypotheses) == (lemma.statement.formula, frozenset())


def test_a_listed_limit_is_found():
    certificate = by_prover(parse("Limit(gamma_cdf(3*y, j + 2), j, oo) == 0", "y > 0"))
    assert "(gamma-large-shape)" in certificate.steps[0].text
