"""The fourth stage: a pull request or a merge group, as it is now, becomes a run."""
