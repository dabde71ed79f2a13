"""Judges what a change does to how tests are run. `checks.ci` reads each side, and this package compares the two.

`losses` is the entry. Most losses come from pairs of runs: `pairing` finds what each run of the base became, and
`runs` asks of each pair, in turn:

| question | module |
|---|---|
| Is it still there, and can it still fail the pull request? | `dropped`, `bypassed` |
| Does it take the same files, the same tests in them, and every shard? | `narrowed`, `filtered`, `shards` |
| Does it pass more easily, or have an option that is not known to be harmless? | `loosened`, `harmless` |

The rest compare two versions of a file: `floors`, `settings`, `workflows`, `linters`, and for set-up code `hooks`,
`harness` and `exits`.

Only proof erases a loss: another run newly takes the tests, or a filter is seen to name none. Anything less is a
`Doubt`, which makes the finding a warning.
"""
