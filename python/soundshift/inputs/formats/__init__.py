"""A reader for each format. Each finds the entries of a file, which are still text."""
