"""Results as RDF: for the store and for publication, from the same tables."""
