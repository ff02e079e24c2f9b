"""Roots and extremes of any expression, by cutting its range into cells. docs/boxes.md gives the method."""
