// Gives `guessed` the density under which each column of the result is multi_normal(0, Sigma).
// Sigma is block-diagonal, and its cells, block after block, are `covariances[cell_covariance]`.
//
// The result is L * white, where L * L' = Sigma and the white noise is a standard normal.
// `guessed` is what that noise would be if L were `guessed_factor`. As the kernel moves off that
// guess, logits that the words know should stay, and the others should follow it. So the noise is a
// blend of both, by how `unknown` each element is. Like any guide, this never changes the posterior,
// but the kernel's parameters mix several times as fast.
vector process_jacobian(matrix guessed, vector covariances, data array[] int block_size,
                        data array[] int cell_covariance, data vector guessed_factor,
                        data vector guessed_diagonal, data matrix unknown) {
  int K = cols(guessed);
  matrix[rows(guessed), K] psi;
  vector[rows(guessed)] factor_diagonal;
  int top = 1;
  int cell = 1;
  for (n in block_size) {
    int bottom = top + n - 1;
    matrix[n, n] Sigma;
    for (j in 1:n) {
      Sigma[:, j] = covariances[segment(cell_covariance, cell + (j - 1) * n, n)];
    }
    matrix[n, n] L = cholesky_decompose(Sigma);
    matrix[n, K] following = guessed[top:bottom];
    matrix[n, K] unmoved = to_matrix(segment(guessed_factor, cell, n * n), n, n) * following;
    // A triangular solve would make --O1 store every element on its own.
    matrix[n, K] staying = L' * mdivide_left_spd(Sigma, unmoved);
    matrix[n, K] white = staying + unknown[top:bottom] .* (following - staying);
    jacobian += -0.5 * sum(square(white));
    psi[top:bottom] = L * white;
    factor_diagonal[top:bottom] = diagonal(L);
    top += n;
    cell += n * n;
  }
  vector[rows(guessed)] stretch = guessed_diagonal .* inv(factor_diagonal);
  jacobian += sum(log(unknown + (1 - unknown) .* rep_matrix(stretch, K)));
  return to_vector(psi);
}
