"""Real services and servers on loopback, and a client for them. The benchmarks use these too."""
