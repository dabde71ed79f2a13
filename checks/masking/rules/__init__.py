"""A module for each rule of the `masking` family."""
