"""The stages put together: reading, preparing and binarizing a page."""
