// Correlates the white noise `z` of each of K components: L * z, where L * L' is a block-diagonal
// matrix whose cells, block after block, are `covariances[cell_covariance]`.
// `rotation` holds an orthogonal matrix for each block. It is part of the guide: rotated white
// noise is white noise.
vector correlate(vector z, int K, vector covariances, data array[] int block_size,
                 data array[] int cell_covariance, data vector rotation) {
  matrix[rows(z) %/% K, K] white = as_columns(z, rows(z) %/% K, K);
  matrix[rows(white), K] f;
  int top = 1;
  int cell = 1;
  for (n in block_size) {
    matrix[n, n] Sigma;
    for (j in 1:n) {
      Sigma[:, j] = covariances[segment(cell_covariance, cell + (j - 1) * n, n)];
    }
    matrix[n, K] turned = to_matrix(segment(rotation, cell, n * n), n, n) * white[top:top + n - 1];
    f[top:top + n - 1] = cholesky_decompose(Sigma) * turned;
    top += n;
    cell += n * n;
  }
  return to_vector(f);
}

// z ~ normal(0, alpha), as in guide.stan. The noise hides z from the words, so its guide is blurred
// by sigma. Otherwise sigma could move only as fast as all of z followed it.
vector white_noise_jacobian(vector raw, real alpha, real sigma, data tuple(vector, vector) guide,
                            data vector blur) {
  int n = rows(raw);
  vector[n] noise_variance = rep_vector(square(sigma), n);
  vector[n] prior_precision = rep_vector(inv_square(alpha), n);
  vector[n] kept = inv(1 + noise_variance .* blur);
  vector[n] spread = inv_sqrt(prior_precision + kept .* guide.1);
  vector[n] z = spread .* (spread .* (kept .* guide.2) + raw);
  jacobian += sum(log(spread)) - 0.5 * dot_self(z) * inv_square(alpha) - n * log(alpha);
  return z;
}
