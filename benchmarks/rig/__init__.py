"""What the benchmarks over HTTP share."""
