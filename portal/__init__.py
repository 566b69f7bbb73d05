"""The Django project: settings, pages, API, server and command line."""
