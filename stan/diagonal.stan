// The Diagonal model of Cathcart (2019), appendix 8.2.1.
//
//   theta[l] = softmax(eta[l]),      eta[l, k] ~ normal(0, 10)
//   phi[k, r] = softmax(psi[k, r])   for each component k and context r
//   P(a word of language l) = sum_k theta[l, k] prod_t phi[k, context[t], outcome[t]]
//   psi[k, r, s] ~ normal(0, 10)
//
// The *_raw parameters are psi and theta in well-scaled coordinates: see functions/skew.stan.
functions {
  #include functions/all.stan
  #include functions/skew.stan
}
data {
  #include data/words.stan
  tuple(vector[K * (S - R)], vector[K * (S - R)], vector[K * (S - R)], vector[K * (S - R)]) psi_guide;
  real<lower=0> psi_scale;
  real<lower=0> eta_scale;
}
parameters {
  matrix[K, L] theta_raw;
  vector[K * (S - R)] psi_raw;
}
transformed parameters {
  matrix[K, L] log_theta = log_shares_jacobian(theta_raw, theta_guide);
  vector[K * (S - R)] psi = bent_jacobian(psi_raw, psi_guide);
}
model {
  vector[K * S] centred = times(basis, psi);  // Each context's mean cancels, and is integrated out.
  target += -0.5 * dot_self(centred) / square(psi_scale);
  log_theta ~ logistic_normal(eta_scale);
  #include model/words.stan
}
