"""Written cases that are Markdown files in the repository."""
