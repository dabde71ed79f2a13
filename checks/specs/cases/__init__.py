"""Written test cases: where a team keeps them, their ids and their steps."""
