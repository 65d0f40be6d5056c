"""Real processes, services and visitors, for the tests and the benchmarks."""
