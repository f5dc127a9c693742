"""Terms out: plain text, LaTeX, sympy and SMT-LIB."""
