from dataclasses import replace

import numpy as np

from saved_results import synthetic_fit
from soundshift.reporting.figures.style import component_colour
from soundshift.reporting.lineup import UNSUPPORTED, legend_entries, line_up


def test_components_are_matched_across_models_and_keep_their_own_numbers():
    lineup = line_up([synthetic_fit("bgp"), synthetic_fit("ggp", order=[2, 0, 1])])
    assert [list(shown.matches) for shown in lineup.fits] == [[1, 2, 3], [3, 1, 2]]
    assert [shown.label for shown in lineup.fits] == ["BGP", "GGP"]
    assert legend_entries(lineup.fits) == {1: "1 / 2  L0 +1", 2: "2 / 3  L1 +1", 3: "3 / 1  L2 +1"}


def test_a_component_that_the_first_fit_lacks_gets_a_new_number():
    larger = synthetic_fit(order=[2, 0, 1])
    theta, phi = larger.posterior.theta, larger.posterior.phi
    merged = np.stack(
        [theta[..., 1] + theta[..., 0] / 4, theta[..., 2] + theta[..., 0] * 3 / 4], -1
    )
    smaller = replace(larger, posterior=replace(larger.posterior, theta=merged, phi=phi[:, :, 1:]))
    lineup = line_up([smaller, larger])
    assert list(lineup.fits[1].matches) == [3, 1, 2]
    assert [shown.label for shown in lineup.fits] == ["BGP, K = 2", "BGP, K = 3"]


def test_fits_without_a_language_in_common_share_no_number():
    other = synthetic_fit()
    other.dataset.languages["language"] += "x"
    lineup = line_up([synthetic_fit(), other])
    assert list(lineup.fits[1].matches) == [4, 5, 6]
    assert [shown.label for shown in lineup.fits] == ["BGP (1)", "BGP (2)"]


def test_components_that_no_language_uses_are_drawn_as_one():
    drawn = line_up([synthetic_fit(languages=2, components=4)]).fits[0].drawn
    assert list(drawn.columns) == [1, 2, UNSUPPORTED]
    assert np.allclose(drawn.sum(axis=1), 1)


def test_similar_languages_are_next_to_each_other():
    groups = [int(name[1]) % 3 for name in line_up([synthetic_fit()]).languages.index]
    assert groups[0::2] == groups[1::2]


def test_every_component_has_its_own_colour():
    assert len({component_colour(number) for number in range(1, 101)}) == 100
