"""Creating projects, and their settings."""
