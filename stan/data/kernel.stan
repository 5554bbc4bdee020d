// How changes differ, and the blocks in which the covariance of their contrasts is factorised.
int<lower=1> D;  // dimensions
int<lower=1> P;  // distinct ways in which two changes differ
matrix<lower=0>[P, D] delta;
int<lower=0, upper=1> additive;  // whether the dimensions' kernels are averaged, not multiplied

int<lower=1> blocks;
array[blocks] int<lower=1> block_size;
int<lower=1> E;  // distinct covariances between two contrasts
int of_kernel_size;
tuple(vector[of_kernel_size], array[of_kernel_size] int, array[E + 1] int) of_kernel;
vector[E] of_noise;
int cells;
array[cells] int<lower=1, upper=E> cell_covariance;

// The guide: see functions/gp.stan.
vector[cells] guessed_factor;
vector[S - R] guessed_diagonal;
matrix<lower=0, upper=1>[S - R, K] unknown;

// The white noise's guessed posterior, whose mean follows the kernel's parameters in a straight line.
vector[K * (S - R)] white_mean;
vector[K * (S - R)] by_alpha;
vector[K * (S - R)] by_sigma;
matrix[K * (S - R), D] by_kernel;
int white_spread_size;
tuple(vector[white_spread_size], array[white_spread_size] int, array[K * (S - R) + 1] int) white_spread;
