"""The functions that `tcheck` exports. Import them from there."""
