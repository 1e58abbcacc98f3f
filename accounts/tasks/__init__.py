"""Background work. Every module here is loaded by the worker."""
