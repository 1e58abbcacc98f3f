"""A file for each thing that can be done to a game."""
