"""Bohnanza itself, from the rules up to the routes and pages."""
