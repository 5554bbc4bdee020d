"""The tables that `reconstruct` and `trees` write."""
