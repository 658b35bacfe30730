"""The SHACL shapes that every run is validated against."""

from pathlib import Path

PICO = Path(__file__).with_name("pico.ttl")
PLAUSIBILITY = Path(__file__).with_name("plausibility.ttl")
