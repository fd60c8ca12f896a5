"""From lines that were read to blocks in reading order."""
