"""Proofs to and from JSON. docs/formats.md describes the files."""
