"""One side's files as text and as trees of settings, each read once."""
