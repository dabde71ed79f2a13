"""The third stage: what people decided goes into the ledger, before anything is judged.

The Action shares `parsing` and `authority`, so those two import nothing of the server's.
"""
