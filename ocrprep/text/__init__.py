"""Text without pixels: folding, scripts and error rates."""
