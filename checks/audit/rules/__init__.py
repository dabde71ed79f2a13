"""The rules of the `audit` family."""
