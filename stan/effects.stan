// The second stage of the full model: effects that tilt each token's outcomes, given theta and phi.
//
//   P(outcome o | token t, component k) is proportional to phi[k, o] * exp(tilt[t, o])
//   tilt = the sum of the terms' effects,   effect ~ normal(0, its term's sd)
//
// A row is a token with one of its possible outcomes. The terms are data. Each word's likelihood
// is taken over the components that could have made it, relative to its likelihood with no tilt.
functions {
  #include functions/sparse.stan
}
data {
  int<lower=1> terms;
  int<lower=1> effects;
  int<lower=1> N;  // rows
  int<lower=1> cases;  // rows that some term tells apart
  int<lower=1> W;  // words
  int<lower=1> C;  // words with a component that could have made them
  int<lower=1> T;  // the tokens of those

  vector<lower=0>[effects] prior_sd;
  vector<lower=0>[effects] posterior_sd;  // a guess, which only speeds the search
  int design_size;
  tuple(vector[design_size], array[design_size] int, array[cases + 1] int) design;
  array[terms, N] int<lower=1, upper=cases> row_case;
  vector[N] observed;
  int phi_size;
  tuple(vector[phi_size], array[phi_size] int, array[T + 1] int) phi;
  int tokens_size;
  tuple(vector[tokens_size], array[tokens_size] int, array[C + 1] int) tokens;
  int shares_size;
  tuple(vector[shares_size], array[shares_size] int, array[W + 1] int) shares;
}
transformed data {
  vector[effects] prior_precision = inv_square(prior_sd);
}
parameters {
  vector[effects] raw;
}
model {
  vector[effects] effect = posterior_sd .* raw;
  target += -0.5 * dot_product(prior_precision, square(effect));

  vector[cases] by_case = times(design, effect);
  vector[N] tilt = by_case[row_case[1]];
  for (t in 2:terms) {
    tilt += by_case[row_case[t]];
  }
  vector[T] log_total = log(times(phi, exp(tilt)));
  target += dot_product(observed, tilt) + sum(log(times(shares, exp(-times(tokens, log_total)))));
}
