"""What weakens every run from where it stands, so that two versions of a file show it with no run traced."""
