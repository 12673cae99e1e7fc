"""Reviews and pull requests."""
