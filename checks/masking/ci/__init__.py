"""Judges what a change does to how tests are run. `checks.ci` reads each side, and this package compares the two.

`losses` is the entry. `pairing` finds what each run of the base became, and `runs` asks of each pair whether it is
`stopped`, `narrowed` to fewer files or shards, `filtered` to fewer tests, or given laxer `options`. The rest compare
two versions of a file: `floors`, `switches`, `modules`, `workflows`, and `set_up` code.

Only proof erases a loss: another run newly takes the tests, or a filter is seen to name none. Anything less is a
`Doubt`, which makes the finding a warning.
"""
