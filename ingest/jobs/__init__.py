"""The job queue, its workers and the scheduled tasks."""
