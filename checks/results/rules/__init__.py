"""The rules of the `results` family."""
