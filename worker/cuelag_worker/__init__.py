"""The Celery worker that runs cuelag's jobs."""
