"""Many values at once, in NumPy. What these balls leave open is for Arb. See docs/method.md, "Arrays"."""
