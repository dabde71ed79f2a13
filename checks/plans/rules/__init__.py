"""The rules of the `plan` family."""
