"""From extracted statements to one clean row per observation."""
