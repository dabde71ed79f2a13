"""Is behaviour that still exists checked less than before?

`survey` finds the tests that differ, and `pairing` says which became which. `compare` gives each pair's losses, and
`explain` asks whether a loss is honest. `losses` runs them in that order.
"""
