"""Finds the test runs of one side of a change.

`find_runs` lists the job variants: the jobs that `services` reads from CI files, and the tasks that people start by
hand. `trace` follows each one's steps through `shell` scripts and `tasks` to the `runners` that they start.
"""
