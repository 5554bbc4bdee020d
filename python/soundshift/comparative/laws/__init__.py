"""Sound laws: their notation, running them, and finding them."""
