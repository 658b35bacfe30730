"""Readers of input formats: files in, chunks of PiCo as canonical N-Triples out. Nothing here opens the store."""
