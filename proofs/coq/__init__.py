"""Recorded derivations as Coq files. Nothing here is trusted: Coq checks what it writes. See docs/proofs.md."""
