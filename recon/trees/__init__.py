"""Family trees as bounded evidence: their persons, the profiles that copies collapse into, and their anchors."""
