"""A module for each rule of the `hygiene` family."""
