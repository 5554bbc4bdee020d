"""The model of Bouchard-Côté et al. (2007), as on their slides: whole words on a tree."""
