"""What one test lost between the base and the head.

`marks` compares where it runs. `matching` pairs its checks, as `claim`s; `altered` judges those that have a successor,
by `strength` and `subjects`, and `dropped` those that have none. `additions` looks at what is new, and
`arrivals` at what moved to another test.
"""
