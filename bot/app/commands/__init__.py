"""The third stage: what people decided goes into the ledger, before anything is judged."""
