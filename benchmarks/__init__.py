"""Each module with a `main` is run as `python -m benchmarks.NAME`, and starts its own services on loopback."""
