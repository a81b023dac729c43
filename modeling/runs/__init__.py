"""Running models on a project, and scoring them."""
