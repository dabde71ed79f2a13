"""A module for each rule of the `audit` family."""
