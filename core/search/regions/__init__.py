"""Search in region codes, for words, boxes and taught concepts alike."""
