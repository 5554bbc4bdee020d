// How changes differ, and the blocks in which their covariance is factorised.
int<lower=1> D;  // dimensions
int<lower=1> P;  // distinct ways in which two changes differ
matrix<lower=0>[P, D] delta;
int<lower=0, upper=1> additive;  // whether the dimensions' kernels are averaged, not multiplied

int<lower=0> N;  // contrasts between changes that the features tell apart
int<lower=0> blocks;
array[blocks] int<lower=1> block_size;
int<lower=1> E;  // distinct covariances between two contrasts
int covariance_size;
tuple(vector[covariance_size], array[covariance_size] int, array[E + 1] int) covariance;
vector[E] jitter;
int cells;
array[cells] int<lower=1, upper=E> cell_covariance;
vector[cells] rotation;

int f_effect_size;
tuple(vector[f_effect_size], array[f_effect_size] int, array[K * (S - R) + 1] int) f_effect;
tuple(vector[K * N], vector[K * N]) z_guide;
vector<lower=0>[K * N] z_blur;
