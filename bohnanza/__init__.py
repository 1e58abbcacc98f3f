"""Wiring only: settings, routes, the server and its front, Celery and the command line."""
