"""The pages that people see: the overview, each run's details, signing in, and the set-up."""
