"""Measuring and reshaping pixels: histograms, windows, paper, components, text size and geometry."""
