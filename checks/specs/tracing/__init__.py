"""Following a written case through its spec to the code that tests it."""
