"""Cases, rational functions of atoms, rewriting, and the comparisons that arithmetic settles."""
