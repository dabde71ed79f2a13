"""Getting the App working: what the set-up page and `truegreen doctor` both need to know."""
