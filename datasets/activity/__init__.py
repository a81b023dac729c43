"""A project's jobs: their progress, outcome and downloads."""
