// Cathcart (2019), appendix 8.2.2, with a length scale for each feature of the change and of
// its environment: psi ~ multi_normal(0, alpha^2 * kernel + sigma^2 * I).
functions {
  #include functions/all.stan
  #include functions/gp.stan
}
data {
  #include data/words.stan
  #include data/kernel.stan
  #include data/kernel_priors.stan
  real<lower=0> eta_scale;
}
parameters {
  real<lower=0> alpha;
  real<lower=0> sigma;
  vector<lower=0>[D] inv_rho;
  matrix[K, L] theta_raw;
  vector[K * N] z_raw;
  vector[K * (S - R)] psi_raw;
}
transformed parameters {
  matrix[K, L] log_theta = log_shares_jacobian(theta_raw, theta_guide);
  vector[K * (S - R)] psi;
  {
    vector[P] kernel = exp(-0.5 * (delta * square(inv_rho)));
    vector[E] covariances = times(covariance, kernel) + jitter;
    vector[K * N] z = normal_jacobian(z_raw, zeros_vector(K * N), alpha, z_guide);
    vector[K * N] f = correlate(z, K, covariances, block_size, cell_covariance, rotation);
    psi = normal_jacobian(psi_raw, times(f_effect, f), sigma, psi_guide);
  }
}
model {
  alpha ~ normal(0, alpha_scale);
  sigma ~ normal(sigma_mean, sigma_scale);
  inv_rho ~ normal(0, inv_rho_scale);
  log_theta ~ logistic_normal(eta_scale);
  vector[K * S] log_phi = log_softmax_by_context(times(basis, psi), context_sum, context);
  target += words_log_lik(log_theta, log_phi, bags, words, longest);
}
