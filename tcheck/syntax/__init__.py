"""Text and sympy in; text, sympy and SMT-LIB out."""
