"""The processes in which the engine and the parsers run. `pool` is the server's side; the rest runs in a worker.

A worker has no database and no key, and its imports count towards the memory of each.
"""
