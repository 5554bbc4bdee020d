// Cathcart (2019), section 3.1: each context's outcomes have a symmetric Dirichlet prior.
functions {
  #include functions/all.stan
}
data {
  #include data/words.stan
  tuple(vector[K * (S - R)], vector[K * (S - R)]) psi_guide;
  real<lower=0> concentration;
  real<lower=0> eta_scale;
}
transformed data {
  real logit_sd = sqrt(trigamma(concentration));
}
parameters {
  matrix[K, L] theta_raw;
  vector[K * (S - R)] psi_raw;
}
transformed parameters {
  matrix[K, L] log_theta = log_shares_jacobian(theta_raw, theta_guide);
  vector[K * (S - R)] psi = guided_jacobian(psi_raw, zeros_vector(K * (S - R)), logit_sd, psi_guide);
}
model {
  log_theta ~ logistic_normal(eta_scale);
  #include model/words.stan
  // phi ~ dirichlet, with the softmax's Jacobian
  target += concentration * sum(log_normalised(logits, context_sum, context));
}
