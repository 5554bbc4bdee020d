"""The Stan programs of the admixture models, and the data that each one reads."""
