"""Which check of the base lives on in which check of the head. Likeness proposes a match; only implication accepts it.

A `claim` is a check made ready for comparing. `successors` proposes which test became which, and `replacements` which
check did. `implication` accepts a match, by `subjects`, `strictness` and `where`. `matcher` puts them together.
`strictness` compares by `ranks`, `kinds`, `margins`, `texts` and the `alignment` of two values' parts.
"""
