"""What the App and the Action share of people's decisions: comment commands, who may give them, and sign-off."""
