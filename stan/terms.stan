// Any prior that is a sum of named terms. The terms are data, so a new effect needs no program.
//
//   psi[k] = sum_t design[t] * effects[t, k] + noise,   noise ~ normal(0, noise_sd)
//   effects[t, k] ~ normal(common[t], own_sd[t]),       common[t] ~ normal(0, common_sd[t])
//
// A term may lack either part. theta has the stick-breaking prior of Cathcart (2019), appendix 8.1.
functions {
  #include functions/all.stan
  #include functions/sticks.stan
  #include functions/terms.stan
}
data {
  #include data/words.stan
  tuple(vector[K * (S - R)], vector[K * (S - R)]) psi_guide;
  #include data/own.stan
  #include data/common.stan
  real<lower=0> sd_scale;
  real<lower=0> stick_mean_scale;
  real<lower=0> stick_sd;
}
parameters {
  real<lower=0> noise_sd;
  vector<lower=0>[own_terms] own_sd;
  vector<lower=0>[common_terms] common_sd;
  vector[K - 1] stick_raw;
  matrix[K, L] theta_raw;
  vector[sum(common_size)] common_raw;
  vector[sum(own_size)] own_raw;
  vector[K * (S - R)] psi_raw;
}
transformed parameters {
  matrix[K, L] log_theta = log_shares_jacobian(theta_raw, theta_guide);
  vector[K * (S - R)] psi;
  {
    int C = sum(common_size);
    vector[C] common = terms_jacobian(common_raw, zeros_vector(C), common_sd, common_size, common_guide);
    vector[sum(own_size)] own = terms_jacobian(own_raw, times(own_mean, common), own_sd, own_size, own_guide);
    vector[K * (S - R)] expected = times(own_effect, own) + times(common_effect, common);
    psi = normal_jacobian(psi_raw, expected, noise_sd, psi_guide);
  }
}
model {
  noise_sd ~ normal(0, sd_scale);
  own_sd ~ normal(0, sd_scale);
  common_sd ~ normal(0, sd_scale);
  vector[K - 1] stick_mean = stick_raw * (stick_sd / sqrt(L));
  stick_mean ~ normal(0, stick_mean_scale);
  log_theta ~ stick_breaking(stick_mean, stick_sd);
  #include model/words.stan
}
