import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from matplotlib.path import Path

from saved_results import synthetic_fit
from soundshift.reporting.figures.coastlines import Window, shores
from soundshift.reporting.figures.maps import abbreviations, draw_map
from soundshift.reporting.figures.placement import core, spread, unwrapped, window_around
from soundshift.reporting.figures.style import component_legend
from soundshift.reporting.lineup import line_up


def is_land(window, place):
    return any(Path(polygon).contains_point(place) for polygon in shores(window).land)


@pytest.mark.parametrize(
    ("window", "land", "sea"),
    [
        (Window(60, 0, 100, 40), [(78, 22), (80.7, 7.5), (99, 39), (61, 39)], [(88, 15), (65, 5)]),
        (Window(-10, 35, 10, 55), [(-4, 40), (2, 47), (-1.5, 52.5)], [(-6, 45.5), (6, 40)]),
        (Window(160, -50, 210, 25), [(175.5, -39), (204.5, 19.6)], [(190, 0)]),
        (Window(280, -20, 300, 0), [(290, -10)], [(281, -18)]),
        (Window(99, 24, 101, 26), [(99.1, 24.1), (100.9, 25.9)], []),
    ],
)
def test_coastlines_are_where_the_land_is(window, land, sea):
    assert all(is_land(window, place) for place in land)
    assert not any(is_land(window, place) for place in sea)


@pytest.mark.parametrize("width", [100, 500])
def test_a_legend_reads_along_its_rows(width):
    figure = Figure()
    legend = figure.legend(**component_legend(line_up([synthetic_fit()]).fits, width))
    figure.draw_without_rendering()
    boxes = {int(text.get_text()[0]): text.get_window_extent() for text in legend.get_texts()}
    assert sorted(boxes, key=lambda n: (-round(boxes[n].y0), boxes[n].x0)) == [1, 2, 3]


def test_a_map_names_the_languages_that_it_lacks():
    fit = synthetic_fit()
    fit.dataset.languages.loc[4, "latitude"] = np.nan
    lineup = line_up([fit])
    texts = [text.get_text() for text in draw_map(lineup, lineup.fits).texts]
    assert "Not shown, for lack of coordinates: L4." in texts


def test_the_map_breaks_at_the_widest_gap_not_at_the_date_line_or_greenwich():
    assert np.ptp(unwrapped(np.array([170.0, -175, -110]))) == 80
    assert np.ptp(unwrapped(np.array([-4.0, 20, 90]))) == 94


def test_far_languages_are_left_to_the_overview_and_an_even_spread_is_not_cut():
    random = np.random.default_rng(0)
    home = random.uniform([68, 8], [92, 35], (40, 2))
    far = random.uniform([-4, 35], [44, 62], (10, 2))
    assert list(core(np.vstack([home, far]))) == [True] * 40 + [False] * 10
    assert core(home).all()


@settings(max_examples=20)
@given(st.integers(0, 1000), st.integers(1, 40), st.sampled_from([0, 5, 100]))
def test_symbols_stay_in_the_panel_and_off_each_other(seed, count, scatter):
    random, size = np.random.default_rng(seed), np.array([300.0, 250.0])
    wanted = (random.uniform(0, 250, 2) + random.normal(0, scatter, (count, 2))).clip(0, size)
    boxes = random.uniform(10, 30, (count, 2))
    placed = spread(wanted, boxes, size)
    assert ((placed >= boxes / 2) & (placed <= size - boxes / 2)).all()
    apart = abs(placed[:, None] - placed) >= (boxes[:, None] + boxes) / 2 - 1e-9
    assert apart.any(axis=2).sum() == count * (count - 1)


@given(st.lists(st.tuples(st.floats(-180, 180), st.floats(-90, 90)), min_size=1, max_size=8))
def test_the_window_holds_every_place(places):
    window = window_around(np.array(places), np.array([400.0, 250.0]))
    assert ((np.array(places) > window[:2]) & (np.array(places) < window[2:])).all()


@given(st.lists(st.text("ab1 _-(", max_size=6), min_size=1, max_size=20))
def test_no_two_languages_share_an_abbreviation(names):
    assert len(set(abbreviations(names))) == len(names)
