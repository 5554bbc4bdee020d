// Cathcart (2019), appendix 8.2.2, with two dimensions: same change, same environment.
//
// With a = exp(-inv_rho[1]^2 / 2) and b = exp(-inv_rho[2]^2 / 2), the kernel's constant and
// environment terms cancel in the softmax. What remains needs no Cholesky factor:
//   psi = u[source and outcome] + noise,
//   type_sd^2 = alpha^2 (1 - a) b,   noise_sd^2 = alpha^2 (1 - a) (1 - b) + sigma^2.
// The data inform these two scales only. They are the parameters, with the appendix's priors.
functions {
  #include functions/all.stan
}
data {
  #include data/words.stan
  #include data/types.stan
  #include data/kernel_priors.stan
  real<lower=0> eta_scale;
}
parameters {
  real<lower=0> type_sd;
  real<lower=0> noise_sd;
  real<lower=0> noise_ratio;  // the kernel's part of the noise's variance, over sigma^2
  real<lower=0> inv_rho_change;
  matrix[K, L] theta_raw;
  vector[K * T] u_raw;
  vector[K * (S - R)] psi_raw;
}
transformed parameters {
  real kernel_share = noise_ratio / (1 + noise_ratio);
  real one_minus_a = -expm1(-square(inv_rho_change) / 2);
  real b = square(type_sd) / (square(type_sd) + kernel_share * square(noise_sd));
  real alpha = type_sd / sqrt(one_minus_a * b);
  real sigma = noise_sd / sqrt(1 + noise_ratio);
  vector[2] inv_rho = [inv_rho_change, sqrt(-2 * log(b))]';
  jacobian += 3 * log(sigma) - log(noise_sd * type_sd * alpha * one_minus_a * inv_rho[2]);

  matrix[K, L] log_theta = log_shares_jacobian(theta_raw, theta_guide);
  vector[K * T] u = normal_jacobian(u_raw, zeros_vector(K * T), type_sd, u_guide);
  vector[K * (S - R)] psi = normal_jacobian(psi_raw, times(u_effect, u), noise_sd, psi_guide);
}
model {
  alpha ~ normal(0, alpha_scale);
  sigma ~ normal(sigma_mean, sigma_scale);
  inv_rho ~ normal(0, inv_rho_scale);
  log_theta ~ logistic_normal(eta_scale);
  vector[K * S] log_phi = log_softmax_by_context(times(basis, psi), context_sum, context);
  target += words_log_lik(log_theta, log_phi, bags, words, longest);
}
