"""Scores for masks and texts, and the comparison of binarizers on a collection."""
