"""The report in a real browser, from a local file."""

import base64
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

import soundshift
from firefox import FIREFOX, firefox
from planted import fit_around
from saved_results import (
    inferred_tree,
    save_comparison,
    synthetic_fit,
    synthetic_ranking,
    synthetic_reconstruction,
)
from soundshift.dialects.interpretation.hierarchy import hierarchy
from soundshift.dialects.search import find_mode
from soundshift.reporting.figures.style import component_colour
from soundshift.reporting.lineup import UNSUPPORTED

BROWSER = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
QUIET = ["--disable-gpu", "--disable-quic"]  # Playwright turns background networking off itself.
MARKUP = "</script><!--<b id=bold>{{ 1 }}&amp;$x$"
COPIES = 10
SEARCH = """
const box = document.querySelector("#words [type=search]");
box.value = arguments[0];
box.dispatchEvent(new Event("input"));
return document.querySelector("#words output").value;
"""

pytestmark = pytest.mark.skipif(not BROWSER, reason="needs Chromium or Chrome on PATH")
needs_pdftotext = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")


def large_fit(**options):
    """4,000 words, of which the first has markup in it, as has the first language's name."""
    fit = synthetic_fit(words=400, **options)
    words, tokens = (
        pd.concat(table.assign(word_id=table["word_id"] + f".{copy}") for copy in range(COPIES))
        for table in (fit.dataset.words, fit.dataset.tokens)
    )
    words = words.reset_index(drop=True)
    words.loc[[0, 1], "reflex"] = [MARKUP, "ɡ ãː"]
    fit.dataset.languages.loc[0, "name"] = MARKUP
    dataset = replace(fit.dataset, words=words, tokens=tokens.reset_index(drop=True))
    return replace(fit, dataset=dataset, run=fit.run | {"data": MARKUP})


def aligned_fit():
    """The example at the search's mode, with five sounds modelled and a language unplaced."""
    prepared = soundshift.prepare("example", segments="kʂ l n s ʃ")
    prepared.dataset.languages.loc[0, ["latitude", "longitude"]] = np.nan
    mode = find_mode(prepared.dataset, 5)
    fit = fit_around(prepared.dataset, [(mode.theta, np.exp(mode.log_phi))] * 2, draws=10)
    nesting = hierarchy(prepared.corpus, prepared.dataset)
    return replace(
        fit, run=fit.run | {"data": "example"}, alignments=prepared.alignments, hierarchy=nesting
    )


@pytest.fixture(scope="module")
def dialects(tmp_path_factory):
    """A fit, and the address of its page."""
    fit = aligned_fit()
    made = soundshift.report(fit, out=tmp_path_factory.mktemp("dialects"))
    return fit, made.path.as_uri()


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    folder, family = tmp_path_factory.mktemp("report"), synthetic_reconstruction(west=MARKUP)
    sets = family.derivations["cognate_set"].map({"1": "117", "2": "17"})
    return soundshift.report(
        large_fit(model="bgp"),
        large_fit(model="diagonal", order=[2, 0, 1]),
        save_comparison(folder),
        replace(family, derivations=family.derivations.assign(cognate_set=sets)),
        synthetic_ranking(),
    ).path.as_uri()


@pytest.fixture(scope="module")
def opened():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER, args=QUIET)
        page, trouble = browser.new_page(offline=True), []
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: trouble.append(message.text))
        page.on(
            "request", lambda request: request.url.startswith("file:") or trouble.append(request)
        )
        yield page, trouble
        browser.close()


@pytest.fixture
def page(opened, request):
    """The page of `dialects` if the test asks for that, or else of `everything`."""
    page, trouble = opened
    own = "dialects" in request.fixturenames
    page.set_viewport_size({"width": 1280, "height": 800})
    page.emulate_media(media="null")
    page.goto(
        request.getfixturevalue("dialects")[1] if own else request.getfixturevalue("everything")
    )
    yield page
    assert not trouble


def column(table, number):
    return table.locator(f"tbody td:nth-child({number})").all_text_contents()


def test_every_section_and_figure_is_there(page):
    assert page.locator("nav a").all_text_contents() == [
        *("Summary", "Map", "Hierarchy", "Admixture", "Components", "Support", "Map of a change"),
        *("Likely loans", "Relevance", "Checks", "Diagnostics", "Comparison", "Words"),
        *("Derivations", "Correspondences", "Rules", "Forms", "Trees", "Subgroups"),
    ]
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) == 10 and min(widths) > 0


def test_a_phone_has_the_contents_and_figures_at_their_full_size(page):
    page.set_viewport_size({"width": 380, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    page.locator("nav").get_by_text("Words", exact=True).click()
    expect(page.locator("#words h2")).to_be_in_viewport()
    expect(page.locator("nav")).to_be_in_viewport()
    image = page.locator("#map img:visible")
    assert image.bounding_box()["width"] == int(image.get_attribute("width"))


def test_markup_stays_text(page):
    assert page.locator("#bold").count() == 0
    assert MARKUP in page.locator("h1").text_content()
    words = page.locator("#words table:visible")
    assert column(words, 2)[0] == column(words, 4)[0] == MARKUP
    assert MARKUP in page.locator(".derivation").text_content()


def test_words_are_searched_narrowed_sorted_and_paged_a_page_at_a_time(page):
    words = page.locator("#words .searchable:visible")
    status = words.locator("output")
    assert status.text_content() == "1–15 of 4,000"
    assert page.evaluate("document.querySelectorAll('*').length") < 4000
    words.get_by_text("Next").click()
    assert column(words, 1)[0] == "16.0"
    for query in ("ga\u0303:", "ɡ ãː", "l1 ɡã"):
        words.get_by_role("searchbox").fill(query)
        assert column(words, 4) == ["ɡ ãː"]
    words.get_by_role("searchbox").fill("s > h / a _ a")
    assert column(words, 5) and all("s > h / a _ a" in seen for seen in column(words, 5))
    words.get_by_role("searchbox").fill("")
    words.get_by_label("Language", exact=True).select_option(label="L3")
    assert status.text_content() == "1–15 of 670"
    words.get_by_role("button", name="Probability").click()
    lowest = np.array(column(words, 7), dtype=float)
    assert lowest[0] < 0.9 and (np.diff(lowest) >= 0).all()


def test_each_fit_keeps_its_own_numbers_and_its_name_and_stays_chosen(page):
    def shown():
        words = page.locator("#words table:visible")
        styles = words.locator(".component").evaluate_all("all => all.map(e => e.style.cssText)")
        return column(words, 6), styles

    numbers, colours = shown()
    page.locator("#words").get_by_role("button", name="Diagonal").click()
    page.reload()
    assert page.locator("#relevance .absent").is_visible()
    assert shown() == ([{"1": "2", "2": "3", "3": "1"}[number] for number in numbers], colours)
    assert (
        page.locator("#components h3:visible")
        .first.inner_text()
        .startswith("Component 1 of Diagonal")
    )


def test_a_search_for_a_set_draws_that_set(page):
    page.locator(".derivations").get_by_role("searchbox").fill("17")
    assert page.locator(".derivation figcaption").text_content() == "Cognate set 17"


def words_with(fit, source, outcome, language=None):
    data = fit.dataset
    found = data.tokens.merge(data.changes).merge(data.words, on="word_id")
    found = found[(found["source"] == source) & (found["outcome"] == outcome)]
    return found["word_id"][found["language"] == (language or found["language"])].nunique()


def searches(fit):
    """Queries, each with its number of rows. `kʂ > k` is no change, but the start of two."""
    return {
        "kʂ > kʰ": words_with(fit, "kʂ", "kʰ"),
        "Maluli kʂ > kʰ": words_with(fit, "kʂ", "kʰ", "Maluli"),
        "kʂ>kʰ maluli": words_with(fit, "kʂ", "kʰ", "Maluli"),
        "kʂ > k": 0,
        "ʂ > kʰ": 0,
    }


def test_a_change_is_found_by_whole_sounds_and_with_a_language(page, dialects):
    words, wanted = page.locator("#words"), searches(dialects[0])
    assert 0 < wanted["Maluli kʂ > kʰ"] < wanted["kʂ > kʰ"]
    for query, rows in wanted.items():
        words.get_by_role("searchbox").fill(query)
        assert words.locator("output").text_content().endswith(f"of {rows}" if rows else "No rows")


def test_changes_that_are_not_modelled_are_marked_and_can_be_searched(page, dialects):
    words = page.locator("#words")
    words.get_by_role("searchbox").fill("ʋ > b / # _")
    assert "more are not modelled" in words.locator("output").get_attribute("data-more")
    words.get_by_role("checkbox").check()
    assert column(words, 5) and all(re.search("ʋ > b / # _ [^ ]+ †", c) for c in column(words, 5))


def test_the_map_of_a_change_has_each_languages_counts(page, dialects):
    fit = dialects[0]
    page.locator("#components a.mapped:visible", has_text="kʂ > kʰ").first.press("Enter")
    assert page.locator(".atlas .key").text_content().startswith("kʂ > kʰ")
    for menu in ("Sound before", "Sound after"):
        page.get_by_label(menu).select_option("")
    assert page.locator(".pie").count() == len(fit.dataset.languages) - 1
    counts = dict(zip(*(column(page.locator(".atlas"), at) for at in (1, 3)), strict=True))
    own = fit.alignments.query("language == 'Maluli'")
    pairs = zip(" ".join(own["etymon"]).split(), " ".join(own["reflex"]).split(), strict=True)
    assert counts["Maluli"].startswith(f"kʰ\xa0{list(pairs).count(('kʂ', 'kʰ'))}")


def test_cards_hide_nothing_and_an_unsupported_group_is_grey(page, dialects):
    fit, cards = dialects[0], page.locator("#components .card")
    members = " ".join(cards.locator(".members").all_text_contents())
    assert all(name in members for name in fit.dataset.languages["name"])
    for fold in cards.locator("details:not([open]) > summary").element_handles():
        fold.press("Enter")
    assert cards.locator("[title]").count() == 0
    assert cards.locator("small, p").evaluate_all(
        "all => all.every(e => e.scrollWidth <= e.clientWidth)"
    )
    grey = cards.filter(has_text="not a supported group")
    assert 0 < grey.count() < cards.count()
    assert component_colour(UNSUPPORTED) in grey.first.get_attribute("style")
    assert f"not drawn: {fit.dataset.languages['name'][0]}" in page.locator("#map").text_content()


def test_the_hierarchy_shows_every_language_and_the_support_in_its_file(page, dialects):
    fit, tree = dialects[0], page.locator("#hierarchy")
    assert sorted(tree.locator(".component").all_text_contents()) == sorted(
        fit.dataset.languages["name"]
    )
    written = [round(100 * float(value)) for value in re.findall(r"\)([\d.]+)", fit.hierarchy)]
    assert sorted(map(int, tree.locator(".support").all_text_contents())) == sorted(written)


def printed_text(pdf):
    text = subprocess.run(
        ["pdftotext", "-raw", "-", "-"], input=pdf, capture_output=True, check=True
    )
    return " ".join(text.stdout.decode().split())


@needs_pdftotext
def test_paper_has_every_fit_and_column_and_says_which_rows_it_lacks(page):
    text = printed_text(page.pdf(format="A4"))
    assert "Component 1 of BGP" in text and "Component 1 of Diagonal" in text
    assert text.count("Only 15 of 4,000 rows are printed. See words.csv") == 2
    assert "Changes Component Probability" in text
    page.set_viewport_size({"width": 700, "height": 800})
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") <= 700


@needs_pdftotext
@pytest.mark.skipif(not FIREFOX, reason="needs Firefox on PATH")
def test_firefox_searches_maps_keeps_the_fit_and_prints(dialects, everything, tmp_path):
    fit, address = dialects
    with firefox(tmp_path) as send:

        def run(script, *args):
            return send("ExecuteScript", script=script, args=args)

        send("Navigate", url=address)
        for query, rows in searches(fit).items():
            assert run(SEARCH, query).endswith(f"of {rows}" if rows else "No rows")
        assert (
            run("return document.querySelectorAll('.pie').length") == len(fit.dataset.languages) - 1
        )
        assert "rows are printed" in printed_text(base64.b64decode(send("Print")))
        send("Navigate", url=everything)
        run("document.querySelector('[data-show=\"2\"]').click()")
        send("Refresh")
        assert (
            run("return document.querySelector('#map [data-fit]:not([hidden])').dataset.fit") == "2"
        )


def test_a_derivation_is_drawn_on_the_tree(page):
    forms = page.locator(".derivation .step > span")
    assert forms.all_text_contents() == ["*lum", "lo", "lu"]
    assert page.locator(".derivation li li mark").all_text_contents() == ["o"]
    page.locator(".derivations tbody tr").nth(1).click()
    assert forms.all_text_contents() == ["pata", "pada"]
    assert page.locator("#trees-1 .topology").first.locator("li li li").all_text_contents() == [
        "A",
        "B",
    ]


def test_a_reconstruction_shows_its_correspondences_and_its_doubts(page):
    patterns = page.locator("#correspondences-1 table").first
    shown = dict(
        zip(*(patterns.locator(tag).all_text_contents() for tag in ("th", "td")), strict=True)
    )
    assert (shown["Proto"], shown[MARKUP], shown["East"], shown["Words"]) == ("*t", "d", "t", "12")
    forms = page.locator("#forms-1 table").first
    assert (column(forms, 2), column(forms, 7)) == (["light"] * 2, ["l u m|∅", ""])


def test_an_inferred_tree_is_drawn_to_scale_with_its_support_and_innovations(opened, tmp_path):
    page, _ = opened
    page.goto(soundshift.report(inferred_tree(), out=tmp_path).path.as_uri())
    assert "A tree with 1 supported subgroup." in page.locator("#summary").text_content()
    assert "The root is unresolved" in page.locator("#trees-1 .lead").text_content()
    tips = page.locator("#trees-1 .tip:not(:empty)")
    assert tips.all_text_contents() == ["A", "B\\ b", "C", "D"]
    ruler = page.locator(".ruler")
    start, unit = ruler.bounding_box()["x"], ruler.bounding_box()["width"]
    depths = [
        (tip.bounding_box()["x"] - start) / unit * float(ruler.text_content()) for tip in tips.all()
    ]
    assert depths == pytest.approx([0.4, 0.5, 0.5, 0.5], abs=0.005)
    assert page.locator(".support").all_text_contents() == ["55", "95"]
    assert page.locator(".support.weak").all_text_contents() == ["55"]
    card = page.locator("#subgroups-1 .card").text_content()
    assert all(said in card for said in ("support 95%", "A, B", "p > f", "lima hand: set 7"))


@pytest.mark.parametrize(
    ("law", "query", "found"),
    [
        ("p t k > b d ɡ / V _ V", "t > d", True),
        ("p t k > b d ɡ / V _ V", "t > b", False),
        ("{a e} > i unless _ C[coronal]", "e > i", True),
        ("sometimes u > ∅ / _ # or # _ and C _", "u > 0 / # _", True),
        ("u > ∅ / _ # unless k _", "u > 0 / k _", False),
        ("e > je / stressed", "e > je", True),
    ],
)
def test_a_law_is_found_by_any_change_that_it_states(opened, everything, law, query, found):
    page, _ = opened
    if page.url != everything:
        page.goto(everything)
    search = """([law, query]) =>
        new Finder([{kind: "long", values: [law], codes: [0]}]).find([0], query).length"""
    assert page.evaluate(search, [law, query]) == found
