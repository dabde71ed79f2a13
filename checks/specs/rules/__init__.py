"""The rules of the `spec` family."""
