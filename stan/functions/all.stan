#include functions/sparse.stan
#include functions/guide.stan
#include functions/shares.stan
#include functions/likelihood.stan
