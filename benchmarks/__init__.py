"""Measurements beside other solvers. Run `python -m benchmarks --help`."""
