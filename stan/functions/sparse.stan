// A sparse matrix is a tuple of values, columns and row starts, in Stan's CSR form.

vector times(data tuple(vector, array[] int, array[] int) A, vector x) {
  return csr_matrix_times_vector(size(A.3) - 1, rows(x), A.1, A.2, A.3, x);
}

// to_matrix(x, m, n), which would make --O1 store every element on its own.
matrix as_columns(vector x, int m, int n) {
  matrix[m, n] columns;
  for (j in 1:n) {
    columns[:, j] = segment(x, (j - 1) * m + 1, m);
  }
  return columns;
}
