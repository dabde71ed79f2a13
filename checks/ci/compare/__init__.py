"""The base's runs against the head's.

`pairing` finds what each run became, and `runs` puts the questions. Each other module is one way to have become less.
"""
