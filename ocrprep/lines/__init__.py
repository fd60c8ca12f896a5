"""Finding lines of text, cutting them out, and telling them from clutter."""
