"""A module for each rule of the `report` family."""
