"""The web application. Pages call the same pipelines as the commands."""
