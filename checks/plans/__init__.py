"""Implementation plans: their phases, and what each says of running with nobody there."""
