"""The comparative method as a model: the sound of each column of cognates, at every node."""
