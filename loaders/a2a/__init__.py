"""A2A, the exchange format of Dutch archives, as XML and as JSON."""
