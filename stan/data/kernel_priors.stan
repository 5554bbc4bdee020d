real<lower=0> alpha_scale;
real<lower=0> inv_rho_scale;
real sigma_mean;
real<lower=0> sigma_scale;
