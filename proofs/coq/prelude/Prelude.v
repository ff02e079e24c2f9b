(* All that a replayed proof may cite. *)

From Priorproof Require Export Definitions Algebra Calculus Integrals Gamma Beta Distributions Counts Polygamma Inverses.
