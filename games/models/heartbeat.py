"""When the service was running."""
