"""The trusted core: exact terms, the proof checker and the kernel. Standard library only."""
