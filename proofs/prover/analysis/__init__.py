"""Derivatives, limits, integrals and sums."""
