// A guide is a Gaussian guess at the likelihood, exp(pull * x - precision * x^2 / 2), given as
// (precision, pull). It chooses coordinates in which the posterior is close to a standard normal,
// whatever the scales of the prior are. It changes how fast inference runs, never the posterior.

// x - mu, for the x that lies `raw` standard deviations from its guessed posterior mean.
vector guided_jacobian(vector raw, vector mu, real sigma, data tuple(vector, vector) guide) {
  vector[rows(raw)] prior_precision = rep_vector(inv_square(sigma), rows(raw));
  vector[rows(raw)] spread = inv_sqrt(prior_precision + guide.1);
  jacobian += sum(log(spread));
  return spread .* (spread .* (guide.2 - guide.1 .* mu) + raw);
}

// Gives `raw` the density under which the result is distributed normal(mu, sigma).
vector normal_jacobian(vector raw, vector mu, real sigma, data tuple(vector, vector) guide) {
  vector[rows(raw)] deviation = guided_jacobian(raw, mu, sigma, guide);
  jacobian += -0.5 * dot_self(deviation) * inv_square(sigma) - rows(raw) * log(sigma);
  return mu + deviation;
}
