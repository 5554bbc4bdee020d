// The effects that each component has of its own, one term after another.
int<lower=1> own_terms;
array[own_terms] int<lower=1> own_size;
int own_effect_size;
tuple(vector[own_effect_size], array[own_effect_size] int, array[K * (S - R) + 1] int) own_effect;
tuple(vector[sum(own_size)], vector[sum(own_size)]) own_guide;
