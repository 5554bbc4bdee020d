// Cathcart (2019), appendix 8.2.1: every sound change has a logit of its own.
functions {
  #include functions/all.stan
}
data {
  #include data/words.stan
  real<lower=0> psi_scale;
  real<lower=0> eta_scale;
}
parameters {
  matrix[K, L] theta_raw;
  vector[K * (S - R)] psi_raw;
}
transformed parameters {
  matrix[K, L] log_theta = log_shares_jacobian(theta_raw, theta_guide);
  vector[K * (S - R)] psi = normal_jacobian(psi_raw, zeros_vector(K * (S - R)), psi_scale, psi_guide);
}
model {
  log_theta ~ logistic_normal(eta_scale);
  vector[K * S] log_phi = log_softmax_by_context(times(basis, psi), context_sum, context);
  target += words_log_lik(log_theta, log_phi, bags, words, longest);
}
