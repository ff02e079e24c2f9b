"""Reading a user's claim, from text or from sympy expressions. Nothing is ever run as code."""

from proofs.claims.errors import ClaimError
from proofs.claims.reading import Claim, parse, read, read_expression, read_quantity

__all__ = ["Claim", "ClaimError", "parse", "read", "read_expression", "read_quantity"]
