"""The rules of the `hygiene` family."""
