"""The test runs that one side of a change has.

`survey` finds the lanes: the jobs that `services` reads from CI files, and whatever people can start by hand. `trace`
follows each lane's steps through `shell` scripts and `tasks` to the `runners` that they start.
"""
