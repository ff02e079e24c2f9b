"""Roots and extremes of any expression, by cutting its range into cells. docs/solving.md gives the method."""
