"""A module for each rule of the `config` family."""
