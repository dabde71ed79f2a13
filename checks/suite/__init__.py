"""The one model of a test suite that every language is read into. `model.py` holds it, and rules start at `suites.py`.

A file becomes tests in these steps:

1. `project` parses it into a `Module`, in whose `scope` names are looked up.
2. `outline` finds its tests, groups and hooks. It asks the file's `language` what each statement declares.
3. `affected_tests` picks the tests that a change may have touched.
4. `reading` reads each of those once for every row: `body` walks its code and helpers, and `record` keeps the checks.
"""
