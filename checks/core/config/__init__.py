"""The configuration: its values, how it is read, and which file applies."""
