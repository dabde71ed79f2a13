"""Test runners: what their flags and their settings do to a run."""
