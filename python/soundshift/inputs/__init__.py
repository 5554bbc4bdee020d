"""One reader per format, and the records that they all produce."""
