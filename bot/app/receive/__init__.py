"""The first stage: a webhook is verified, read into events, and stored in the inbox."""
