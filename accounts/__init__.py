"""People and bots: who they are, how they sign in, and how they are reached."""
