"""The mathematics of lexical semantic change, as pure functions on arrays."""
