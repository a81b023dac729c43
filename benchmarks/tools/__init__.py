"""The annotation tools that are compared, each driven as its own page drives it."""
