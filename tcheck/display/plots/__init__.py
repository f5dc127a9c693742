"""Pictures, with matplotlib. Floats appear only here, after the exact work is done."""
