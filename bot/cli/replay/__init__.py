"""What the gate would have said of past commits."""
