"""Run Reports: an author's account of running the tests, and the independent verdict on them."""
