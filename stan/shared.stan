// Components differ from a mean that they all share, and unneeded ones are switched off.
//   psi[k] = u[k, source and outcome] + mu + noise,   u[k] ~ normal(v, type_sd)
// v is what a source usually becomes, and mu is what the environment adds in every component.
functions {
  #include functions/all.stan
  #include functions/sticks.stan
}
data {
  #include data/words.stan
  #include data/types.stan
  #include data/means.stan
  real<lower=0> sd_scale;
  real<lower=0> stick_mean_scale;
  real<lower=0> stick_sd;
}
parameters {
  real<lower=0> type_sd;
  real<lower=0> noise_sd;
  real<lower=0> shared_type_sd;
  real<lower=0> shared_change_sd;
  vector[K - 1] stick_raw;
  matrix[K, L] theta_raw;
  vector[T] v_raw;
  vector[S] mu_raw;
  vector[K * T] u_raw;
  vector[K * (S - R)] psi_raw;
}
transformed parameters {
  matrix[K, L] log_theta = log_shares_jacobian(theta_raw, theta_guide);
  vector[K * (S - R)] psi;
  {
    vector[T] v = normal_jacobian(v_raw, zeros_vector(T), shared_type_sd, v_guide);
    vector[S] mu = normal_jacobian(mu_raw, zeros_vector(S), shared_change_sd, mu_guide);
    vector[K * T] u = normal_jacobian(u_raw, times(v_effect, v), type_sd, u_guide);
    vector[K * (S - R)] expected = times(u_effect, u) + times(mu_effect, mu);
    psi = normal_jacobian(psi_raw, expected, noise_sd, psi_guide);
  }
}
model {
  [type_sd, noise_sd, shared_type_sd, shared_change_sd] ~ normal(0, sd_scale);
  vector[K - 1] stick_mean = stick_raw * (stick_sd / sqrt(L));
  stick_mean ~ normal(0, stick_mean_scale);
  log_theta ~ stick_breaking(stick_mean, stick_sd);
  vector[K * S] log_phi = log_softmax_by_context(times(basis, psi), context_sum, context);
  target += words_log_lik(log_theta, log_phi, bags, words, longest);
}
