"""Text and sympy in, terms out. Only what has a listed meaning is accepted."""
