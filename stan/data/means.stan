// The effects that all components share: v of a type, and mu of a change.
int v_effect_size;
tuple(vector[v_effect_size], array[v_effect_size] int, array[K * T + 1] int) v_effect;
tuple(vector[T], vector[T]) v_guide;
int mu_effect_size;
tuple(vector[mu_effect_size], array[mu_effect_size] int, array[K * (S - R) + 1] int) mu_effect;
tuple(vector[S], vector[S]) mu_guide;
