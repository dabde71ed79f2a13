"""Finds product code that behaves differently under test.

`shortlist` picks the changed files by their new lines. `probes` finds code that asks whether a test is running, `lines`
the same in plain text, and `special_cases` a branch that answers one test's input with that test's expected value.
`find` reports them.
"""
