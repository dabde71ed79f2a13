"""Work that no push or comment asks for: catching up, what a merge leaves behind, and deleting."""
