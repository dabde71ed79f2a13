"""Task plans: the TDD cycles that a task is to take."""
