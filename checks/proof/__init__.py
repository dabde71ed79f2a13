"""The tests, run both ways: the base's tests on the change's code, and the change's tests on the base's code.

split.py      which of the changed files are the tests, and which test files to run
runs.py       the runs, each made when it is first needed, through a function that the caller gives
not_loaded.py the test files that do not compile or load against the other side's code
old_tests.py  the base's tests that fail on the change's code, and their successors' results
prove.py      the table that turns those results into findings, which `findings.py` words
artifact.py   the file that carries the findings from a CI job to the App
"""
