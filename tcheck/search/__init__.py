"""Finds proofs, counterexamples and coefficients. Untrusted: the core checks every answer."""
