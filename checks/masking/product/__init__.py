"""What a change does to the product: which definitions it edits, and what calls them."""
