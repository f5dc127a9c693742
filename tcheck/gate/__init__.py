"""The only place that says "verified". Each function hands the core a statement and a candidate, and nothing else.

The search is not imported here: what it offers comes in as an argument.
"""
