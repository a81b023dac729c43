"""Models of meaning, and runs that score them against gold."""
