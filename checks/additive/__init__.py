"""Shared test code: where it is, who relies on it, and whether a description vouches for them."""
