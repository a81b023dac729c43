"""Long work. A job's row is the truth; Celery only wakes a worker."""
