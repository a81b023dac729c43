"""People who log in, and their API tokens."""
