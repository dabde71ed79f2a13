"""A module for each rule of the `behaviour` family."""
