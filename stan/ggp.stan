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
// Only each change's contrast with its context's commonest outcome reaches phi, so psi holds those.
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
  // Only the squares of sigma and inv_rho matter, and a bound at 0 would make a funnel.
  real<multiplier=0.2> asinh_sigma;
  vector<multiplier=0.2>[D] inv_rho;
  matrix[K, L] theta_raw;
  vector[K * (S - R)] psi_raw;
}
transformed parameters {
  real sigma = abs(sinh(asinh_sigma));
  jacobian += log(cosh(asinh_sigma));
  matrix[K, L] log_theta = log_shares_jacobian(theta_raw, theta_guide);
  vector[K * (S - R)] psi;
  {
    vector[P] kernel;
    if (additive) {
      kernel = 1 + delta * expm1(-0.5 * square(inv_rho)) / D;
    } else {
      kernel = exp(-0.5 * (delta * square(inv_rho)));
    }
    vector[E] covariances = times(of_kernel, square(alpha) * kernel) + (square(sigma) + 1e-6) * of_noise;
    vector[K * (S - R)] guessed = times(white_spread, psi_raw) + white_mean + by_alpha * log(alpha)
                                  + by_sigma * log1p(square(sigma)) + by_kernel * exp(-0.5 * square(inv_rho));
    psi = process_jacobian(as_columns(guessed, S - R, K), covariances, block_size, cell_covariance,
                           guessed_factor, guessed_diagonal, unknown);
  }
}
model {
  alpha ~ normal(0, alpha_scale);
  sigma ~ normal(sigma_mean, sigma_scale);
  inv_rho ~ normal(0, inv_rho_scale);
  log_theta ~ logistic_normal(eta_scale);
  #include model/words.stan
}
