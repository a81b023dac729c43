"""A dataset’s statistics, as the tables that a paper about it needs."""
