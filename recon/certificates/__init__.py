"""The method of LINKS and burgerLinker: certificates linked by the Levenshtein distances between their names."""
