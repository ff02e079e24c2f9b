"""Results in running text. Each is rewritten as a small table, which the same inference reads."""
