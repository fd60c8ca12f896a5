"""What the process runs on: threads, devices, tiles, model folders and atomic writes."""
