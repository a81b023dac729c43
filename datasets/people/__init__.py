"""A project's members, and how they join."""
