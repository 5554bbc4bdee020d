// A guide for a skewed posterior: a hyperbola in `raw`, given as (level, slope, bend, knee).
vector bent_jacobian(vector raw, data tuple(vector, vector, vector, vector) guide) {
  vector[rows(raw)] past = raw - guide.4;
  vector[rows(raw)] distance = sqrt(square(past) + 0.25);
  jacobian += sum(log(guide.2 - guide.3 .* past .* inv(distance)));
  return guide.1 + guide.2 .* raw - guide.3 .* distance;
}
