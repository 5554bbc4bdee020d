// Gaussian stick-breaking (Khan et al. 2012). Component k takes a share of what components
// 1 to k - 1 left, and the logit of that share is normal(mu[k], sigma) in every language.
// A component that no language needs gets a low mu, and is then switched off in all of them.
real stick_breaking_lpdf(matrix log_theta, vector mu, real sigma) {
  int K = rows(log_theta);
  if (K == 1) {
    return 0;
  }
  matrix[K - 1, cols(log_theta)] logits = log_theta[1:K - 1] - log(later_ones(K) * exp(log_theta));
  return -0.5 * sum(square(logits - rep_matrix(mu, cols(log_theta)))) / square(sigma);
}

// Row k has a 1 for each component after k.
matrix later_ones(int K) {
  matrix[K - 1, K] ones = rep_matrix(0, K - 1, K);
  for (k in 1:K - 1) {
    ones[k, k + 1:K] = ones_row_vector(K - k);
  }
  return ones;
}
