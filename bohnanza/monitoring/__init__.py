"""What a host sees of the service: logs and metrics."""
