"""What speaks for a loss. Each kind of evidence points at code; `policy.py` says what it is worth."""
