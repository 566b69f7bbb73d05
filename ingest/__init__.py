"""The archive: its models, access rule, ingest stages, jobs and file formats."""
