"""Shared test code: which test files call a helper, and whether the description says that they were run again."""
