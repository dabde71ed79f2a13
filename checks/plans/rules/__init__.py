"""A module for each rule of the `plan` family."""
