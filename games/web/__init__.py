"""The pages: a table for people with no app."""
