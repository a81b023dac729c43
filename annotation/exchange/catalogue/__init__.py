"""Published datasets that can be imported by name."""
