"""What cannot be rebuilt, and the folders of a store that it names."""
