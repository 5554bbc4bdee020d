"""Text files, workbooks and DataFrames as rows of text under a header."""
