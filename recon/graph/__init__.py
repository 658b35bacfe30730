"""The only code that opens Oxigraph."""
