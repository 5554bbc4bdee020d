// The effects of several terms, end to end. Those of term t are normal(mu, sigma[t]).
vector terms_jacobian(vector raw, vector mu, vector sigma, data array[] int sizes,
                      data tuple(vector, vector) guide) {
  vector[rows(raw)] x;
  int last = 0;
  for (t in 1:size(sizes)) {
    int first = last + 1;
    last += sizes[t];
    x[first:last] = normal_jacobian(raw[first:last], mu[first:last], sigma[t],
                                    (guide.1[first:last], guide.2[first:last]));
  }
  return x;
}
