"""A package for each language that truegreen reads. `checks.core.conventions` lists them, with their file names."""
