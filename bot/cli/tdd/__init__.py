"""Proving a branch's TDD cycles by running its tests."""
