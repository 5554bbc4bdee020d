// What every model block ends with: one mode, and the words. See functions/likelihood.stan.
log_theta ~ near_mode(mode, mode_width);
vector[K * S] logits = without_overflow(times(basis, psi), context_sum, context);
if (B > 0) {
  target += words_log_lik(log_theta, log_normalised(logits, context_sum, context), bags, words, longest);
} else {
  target += split_log_lik(to_vector(log_theta), theta_mixes, theta_weights);
  target += split_log_lik(logits, phi_mixes, phi_weights);
}
