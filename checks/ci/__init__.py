"""Reads CI files, scripts and runner settings into the test runs that they start. It judges nothing.

Given `run: make test` in a workflow and `test: ; pytest -m "not slow" || true` in the Makefile, it gives one `CiRun`:
pytest, with an option that drops the tag `slow` and a `Bypass` for `|| true`. `checks.masking.ci` compares the runs of
a change's two sides.

- `model` holds the values. Start there.
- `changed` picks the changed files that are worth reading.
- `files` parses one side's files, whatever their format, into trees of settings.
- `runs` follows each CI job through its scripts and tasks to the test runners.
"""
