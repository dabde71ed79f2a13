"""A module for each rule of the `additive` family."""
