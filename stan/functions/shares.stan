// log theta (component by language), under a flat prior on the differences between its logits.
//
// A logit is known to within 10 when a language lacks a component, and to within 0.1 when it
// has it. The warp is linear in the first case and logarithmic in the second, so that one step
// size suits both. The sum of a language's weights cancels in theta, so it is pinned to `total`.
matrix log_shares_jacobian(matrix raw, data row_vector total) {
  matrix[rows(raw), cols(raw)] root = log1p_exp(5 * raw);
  row_vector[cols(raw)] log_sum = log(ones_row_vector(rows(raw)) * square(root));
  jacobian += sum(log_inv_logit(5 * raw) - log(root));
  jacobian += -0.5 * dot_product(total, square(log_sum - log(100 * total)));
  return 2 * log(root) - rep_matrix(log_sum, rows(raw));
}

// theta = softmax(eta) with eta ~ normal(0, scale). The mean of eta is integrated out.
real logistic_normal_lpdf(matrix log_theta, real scale) {
  row_vector[cols(log_theta)] sums = ones_row_vector(rows(log_theta)) * log_theta;
  return -0.5 * (sum(square(log_theta)) - dot_self(sums) / rows(log_theta)) / square(scale);
}

// Keeps a chain in one mode of the mixture. `mode` has the square roots of that mode's shares, and
// their standard errors. The density is nearly flat within `width` of those, then falls steeply.
real near_mode_lpdf(matrix log_theta, data tuple(matrix, matrix) mode, data real width) {
  return -sum(square(square((exp(0.5 * log_theta) - mode.1) .* inv(width * mode.2))));
}
