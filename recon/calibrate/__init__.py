"""Samples of pairs, the precision that their labels show, and weights estimated from them."""
