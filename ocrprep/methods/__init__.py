"""Grayscale conversions, filters and binarizers, and the registry that names them."""
