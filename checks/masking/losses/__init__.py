"""What a test had at the base and does not have at the head, before anything is said in its defence."""
