"""The comment commands that the App and the Action share: reading them, who may give them, and which are in force."""
