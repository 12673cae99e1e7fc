from solsum_ci.cli import entry_point

entry_point()
