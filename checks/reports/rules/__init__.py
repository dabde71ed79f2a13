"""The rules of the `report` family."""
