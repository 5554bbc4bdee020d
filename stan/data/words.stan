// What every model reads. A vector over changes holds one component after another.
int<lower=1> K;  // components
int<lower=1> L;  // languages
int<lower=2> S;  // changes
int<lower=1> R;  // contexts
int<lower=0> B;  // distinct bags of changes, or 0 for the split likelihood

int bags_size;
tuple(vector[bags_size], array[bags_size] int, array[B + 1] int) bags;
int words_size;
tuple(vector[words_size], array[words_size] int, array[L + 1] int) words;
real longest;  // tokens in the longest word

int theta_rows;
int theta_mixes_size;
tuple(vector[theta_mixes_size], array[theta_mixes_size] int, array[theta_rows + 1] int) theta_mixes;
vector[theta_rows] theta_weights;
int phi_rows;
int phi_mixes_size;
tuple(vector[phi_mixes_size], array[phi_mixes_size] int, array[phi_rows + 1] int) phi_mixes;
vector[phi_rows] phi_weights;

array[K * S] int<lower=1, upper=K * R> context;
tuple(vector[K * S], array[K * S] int, array[K * R + 1] int) context_sum;

// Only differences within a context reach phi, so psi is kept as its K * (S - R) coordinates in a
// basis of those differences. Where the prior is a spherical normal, the basis is orthonormal.
int basis_size;
tuple(vector[basis_size], array[basis_size] int, array[K * S + 1] int) basis;
row_vector<lower=0>[L] theta_guide;

// The mode that is sampled: the square roots of its shares, and how far each may stray.
tuple(matrix[K, L], matrix[K, L]) mode;
real<lower=0> mode_width;
