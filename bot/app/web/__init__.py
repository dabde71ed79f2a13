"""The pages that people see: set-up, the sample verdict, and each run's details."""
