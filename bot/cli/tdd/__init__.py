"""Proving a branch's TDD cycles by running its tests. Nothing else in truegreen runs a project's code."""
