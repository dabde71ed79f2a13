"""A module for each rule of the `tdd` family."""
