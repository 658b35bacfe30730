"""GEDCOM 5.5 and 7, as PiCo persons of one family tree."""
