// The Diagonal model as one would first write it, with a loop over words: a yardstick for speed.
data {
  int K;
  int L;
  int S;
  int R;
  int W;
  array[R + 1] int context_start;
  array[W] int language;
  array[W + 1] int word_start;
  array[word_start[W + 1] - 1] int change;
}
parameters {
  array[L] vector[K] eta;
  array[K] vector[S] psi;
}
model {
  array[L] vector[K] log_theta;
  array[K] vector[S] log_phi;
  for (l in 1:L) {
    eta[l] ~ normal(0, 10);
    log_theta[l] = log_softmax(eta[l]);
  }
  for (k in 1:K) {
    psi[k] ~ normal(0, 10);
    for (r in 1:R) {
      int first = context_start[r];
      int last = context_start[r + 1] - 1;
      log_phi[k, first:last] = log_softmax(psi[k, first:last]);
    }
  }
  for (w in 1:W) {
    vector[K] joint = log_theta[language[w]];
    for (k in 1:K) {
      for (t in word_start[w]:word_start[w + 1] - 1) {
        joint[k] += log_phi[k, change[t]];
      }
    }
    target += log_sum_exp(joint);
  }
}
