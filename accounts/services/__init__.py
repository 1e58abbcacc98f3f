"""A file for each thing that can be done to an account."""
