"""The admixture models: each language draws its words from latent dialects."""
