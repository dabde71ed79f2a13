"""What a change to CI files, scripts, settings and set-up code stops checking.

`changed` picks the files that are worth reading, and `losses` takes them through the stages:

1. `files` reads each side's files as text and as trees of settings.
2. `switches` compares what holds wherever it stands: coverage floors, conftest hooks, lists of known failures.
3. `runs` follows each side's CI jobs through their scripts and tasks to the test runners.
4. `compare` pairs the base's runs with the head's, and says what each no longer checks.

`model` holds the values that pass between these. `selection` tells which test files a run or a filter takes.
"""
