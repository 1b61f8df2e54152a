"""A drop on several hosts, each a network namespace, of which some fail."""
