"""N-Triples as text and as tables, without an RDF library."""
