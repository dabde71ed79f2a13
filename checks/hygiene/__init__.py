"""Habits that keep a suite stable: waits, selectors, literal values, shared data and reporters."""
