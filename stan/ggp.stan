// The Granular GP of Cathcart (2019), appendix 8.2.2.
//
//   theta[l] = softmax(eta[l]),      eta[l, k] ~ normal(0, 10)
//   phi[k, r] = softmax(psi[k, r])   for each component k and context r
//   P(a word of language l) = sum_k theta[l, k] prod_t phi[k, context[t], outcome[t]]
//   psi[k] ~ multi_normal(0, Sigma)
//   Sigma = alpha^2 exp(-sum_d delta[d] / (2 rho[d]^2)) + sigma^2 I
//   alpha ~ normal(0, 1),   sigma ~ normal(0, 10),   1 / rho[d] ~ normal(0, 1)
//
// delta[d] is 1 where two changes differ in feature d of the change or of its environment.
// So psi = f + noise, with f = cholesky(kernel) z and z ~ normal(0, alpha).
// The variants of section 3.2 differ only in their data: `delta`, `additive` and the priors.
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
  vector<multiplier=0.2>[D] inv_rho;  // only its square matters, and a bound at 0 makes a funnel
  matrix[K, L] theta_raw;
  vector[K * N] z_raw;
  vector[K * (S - R)] psi_raw;
}
transformed parameters {
  matrix[K, L] log_theta = log_shares_jacobian(theta_raw, theta_guide);
  vector[K * (S - R)] psi;
  {
    vector[P] kernel;
    if (additive) {
      kernel = 1 + delta * expm1(-0.5 * square(inv_rho)) / D;
    } else {
      kernel = exp(-0.5 * (delta * square(inv_rho)));
    }
    vector[E] covariances = times(covariance, kernel) + jitter;
    vector[K * N] z = white_noise_jacobian(z_raw, alpha, sigma, z_guide, z_blur);
    vector[K * N] f = correlate(z, K, covariances, block_size, cell_covariance, rotation);
    psi = normal_jacobian(psi_raw, times(f_effect, f), sigma, psi_guide);
  }
}
model {
  alpha ~ normal(0, alpha_scale);
  sigma ~ normal(sigma_mean, sigma_scale);
  inv_rho ~ normal(0, inv_rho_scale);
  log_theta ~ logistic_normal(eta_scale);
  #include model/words.stan
}
