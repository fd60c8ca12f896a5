"""Ground truth as users keep it: masks, transcriptions, PAGE and ALTO, and which image each belongs to."""
