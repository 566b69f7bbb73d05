"""The upload and tape capture pages."""
