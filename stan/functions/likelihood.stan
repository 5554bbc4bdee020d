// Equation 3 of Cathcart (2019), for all words at once.
//
// Both guards below subtract a smooth maximum, 64 * log(sum(exp(x / 64))), before exp().
// It cancels exactly, and holds while |x| < 45,000. A norm of high order tells, more cheaply than
// max(), when |x| might pass 600.

// psi, shifted within each context if need be. `context_sum` adds up each context's changes.
vector without_overflow(vector psi, data tuple(vector, array[] int, array[] int) context_sum,
                        data array[] int context) {
  vector[rows(psi)] shifted = psi;
  if (dot_self(square(psi)) > 600 ^ 4) {
    shifted = psi - 64 * log(times(context_sum, exp(psi / 64)))[context];
  }
  return shifted;
}

// log softmax within each context.
vector log_normalised(vector logits, data tuple(vector, array[] int, array[] int) context_sum,
                      data array[] int context) {
  return logits - log(times(context_sum, exp(logits)))[context];
}

// The likelihood of theta with phi at its estimate, or the other way round. Either is a product of
// powers of weighted sums of probabilities, which dialects/sampling/splitting.py chooses.
real split_log_lik(vector logits, data tuple(vector, array[] int, array[] int) mixes,
                   data vector weights) {
  return dot_product(weights, log(times(mixes, exp(logits))));
}

// Words with the same bag of changes share their product over phi, and those of one language
// also share their sum over components. `bags` counts the changes in each bag. `words` lists, for
// one language after another, its bags and how many words have each, then where each list starts.
real words_log_lik(matrix log_theta, vector log_phi,
                   data tuple(vector, array[] int, array[] int) bags,
                   data tuple(vector, array[] int, array[] int) words, data real longest) {
  int K = rows(log_theta);
  int S = rows(log_phi) %/% K;
  int B = size(bags.3) - 1;
  matrix[B, K] log_bag;
  for (k in 1:K) {
    log_bag[:, k] = times(bags, segment(log_phi, (k - 1) * S + 1, S));
  }
  real total = 0;
  if (dot_self(square(square(square(log_phi)))) > (600 / longest) ^ 16) {
    vector[B] shift = 64 * log(exp(log_bag / 64) * ones_vector(K));
    log_bag = log_bag - rep_matrix(shift, K);
    total += sum(times(words, shift));
  }
  matrix[B, K] bag = exp(log_bag);
  matrix[K, cols(log_theta)] theta = exp(log_theta);
  array[K] int each = linspaced_int_array(K, 1, K);  // makes Stan copy by column, which is quicker
  for (l in 1:cols(theta)) {
    int first = words.3[l];
    int n = words.3[l + 1] - first;
    if (n > 0) {
      vector[n] probability = bag[segment(words.2, first, n), each] * theta[:, l];
      total += dot_product(segment(words.1, first, n), log(probability));
    }
  }
  return total;
}
