"""Where games are kept. Events are the truth; the snapshot is a cache that a replay can rebuild."""
