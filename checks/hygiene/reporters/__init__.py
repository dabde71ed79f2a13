"""The reporters of test runners, before and after a change.

`changed` picks the files, and `find_reporters` reads each with `flags` or `settings`. Unlike `checks.ci`,
this keeps every branch of a setting with the condition on it, and follows no job: a flag counts wherever it is written.
"""
