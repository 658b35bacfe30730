"""The work of a run in partitions, which pass through files. The logic is that of the packages below."""
