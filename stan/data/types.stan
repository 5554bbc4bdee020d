// A type is a source and an outcome, in whichever environment.
int<lower=1> T;
int u_effect_size;
tuple(vector[u_effect_size], array[u_effect_size] int, array[K * (S - R) + 1] int) u_effect;
tuple(vector[K * T], vector[K * T]) u_guide;
