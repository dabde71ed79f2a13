"""The `hygiene` family: added test code stays stable, and its results keep reaching those who read them."""
