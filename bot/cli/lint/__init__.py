"""Checking documents without git."""
