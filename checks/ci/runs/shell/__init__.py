"""Shell scripts: which commands they start, and whose failure they pass on."""
