"""What CI really ran: reading JUnit XML, tying each result to its test, and comparing two runs."""
