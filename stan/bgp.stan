// The Binary GP of Cathcart (2019), appendix 8.2.2.
//
//   theta[l] = softmax(eta[l]),      eta[l, k] ~ normal(0, 10)
//   phi[k, r] = softmax(psi[k, r])   for each component k and context r
//   P(a word of language l) = sum_k theta[l, k] prod_t phi[k, context[t], outcome[t]]
//   psi[k] ~ multi_normal(0, Sigma)
//   Sigma = alpha^2 exp(-sum_d delta[d] / (2 rho[d]^2)) + sigma^2 I
//   alpha ~ normal(0, 1),   sigma ~ normal(0, 10),   1 / rho[d] ~ normal(0, 1)
//
// delta[1] is 1 where two changes differ in source or outcome, and delta[2] in environment.
//
// With a = exp(-inv_rho[1]^2 / 2) and b = exp(-inv_rho[2]^2 / 2), the kernel's constant and
// environment terms cancel in the softmax. What remains needs no Cholesky factor:
//   psi = own[source and outcome] + noise,
//   type_sd^2 = alpha^2 (1 - a) b,   noise_sd^2 = alpha^2 (1 - a) (1 - b) + sigma^2.
// The data inform these two scales only. They are the parameters, with the priors above.
functions {
  #include functions/all.stan
}
data {
  #include data/words.stan
  tuple(vector[K * (S - R)], vector[K * (S - R)]) psi_guide;
  #include data/own.stan
  #include data/kernel_priors.stan
  real<lower=0> eta_scale;
}
parameters {
  real<lower=0> type_sd;
  real<lower=0> noise_sd;
  real<lower=0> noise_ratio;  // the kernel's part of the noise's variance, over sigma^2
  real<lower=0> inv_rho_change;
  matrix[K, L] theta_raw;
  vector[own_size[1]] own_raw;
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
  vector[K * (S - R)] psi;
  {
    vector[own_size[1]] own = normal_jacobian(own_raw, zeros_vector(own_size[1]), type_sd, own_guide);
    psi = normal_jacobian(psi_raw, times(own_effect, own), noise_sd, psi_guide);
  }
}
model {
  alpha ~ normal(0, alpha_scale);
  sigma ~ normal(sigma_mean, sigma_scale);
  inv_rho ~ normal(0, inv_rho_scale);
  log_theta ~ logistic_normal(eta_scale);
  #include model/words.stan
}
