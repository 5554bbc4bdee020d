"""Results folders and the CSV files in them."""
