"""The one door by which a game leaves the server: each view is built from what its viewer may see."""
