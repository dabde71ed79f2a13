"""A module for each rule of the `spec` family."""
