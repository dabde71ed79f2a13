"""The rules of the `proof` family."""
