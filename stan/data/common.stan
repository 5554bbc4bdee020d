// The effects that all components have in common. They reach the own effects of the same term
// through `own_mean`, or psi itself through `common_effect`.
int<lower=1> common_terms;
array[common_terms] int<lower=1> common_size;
int own_mean_size;
tuple(vector[own_mean_size], array[own_mean_size] int, array[sum(own_size) + 1] int) own_mean;
int common_effect_size;
tuple(vector[common_effect_size], array[common_effect_size] int, array[K * (S - R) + 1] int) common_effect;
tuple(vector[sum(common_size)], vector[sum(common_size)]) common_guide;
