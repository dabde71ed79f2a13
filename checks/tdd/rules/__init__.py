"""The rules of the `tdd` family."""
