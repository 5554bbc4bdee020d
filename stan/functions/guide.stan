// A guide is a Gaussian guess at the likelihood, exp(pull * x - precision * x^2 / 2), given as
// (precision, pull). It chooses coordinates in which the posterior is close to a standard normal,
// whatever the scales of the prior are. It changes how fast inference runs, never the posterior.

// The x that lies `raw` standard deviations from its guessed posterior mean, under a flat prior.
vector guided_jacobian(vector raw, vector mu, real sigma, data tuple(vector, vector) guide) {
  vector[rows(raw)] variance = inv(rep_vector(inv_square(sigma), rows(raw)) + guide.1);
  jacobian += 0.5 * sum(log(variance));
  return variance .* (guide.2 + inv_square(sigma) * mu) + sqrt(variance) .* raw;
}

// Gives `raw` the density under which the result is distributed normal(mu, sigma).
vector normal_jacobian(vector raw, vector mu, real sigma, data tuple(vector, vector) guide) {
  vector[rows(raw)] x = guided_jacobian(raw, mu, sigma, guide);
  jacobian += -0.5 * dot_self(x - mu) * inv_square(sigma) - rows(x) * log(sigma);
  return x;
}
