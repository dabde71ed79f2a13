"""What the tests now expect."""
