"""The report in a real browser, from a local file."""

import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import soundshift
from saved_results import (
    save_comparison,
    synthetic_fit,
    synthetic_ranking,
    synthetic_reconstruction,
)

BROWSER = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
QUIET = ["--disable-gpu", "--disable-quic"]  # Playwright turns background networking off itself.
MARKUP = "</script><!--<b id=bold>{{ 1 }}&amp;$x$"
COPIES = 100

pytestmark = pytest.mark.skipif(not BROWSER, reason="needs Chromium or Chrome on PATH")


def large_fit(**options):
    """40,000 words, of which the first has markup in it, as has the first language's name."""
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


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    made = soundshift.report(
        large_fit(model="bgp"),
        large_fit(model="diagonal", order=[2, 0, 1]),
        save_comparison(folder),
        synthetic_reconstruction(west=MARKUP),
        synthetic_ranking(),
    )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER, args=QUIET)
        page, trouble = browser.new_page(offline=True), []
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: trouble.append(message.text))
        page.on(
            "request", lambda request: request.url.startswith("file:") or trouble.append(request)
        )
        page.goto(made.path.as_uri())
        yield page, trouble
        browser.close()


@pytest.fixture
def page(opened):
    page, trouble = opened
    page.reload()
    yield page
    assert not trouble


def column(table, number):
    return table.locator(f"tbody td:nth-child({number})").all_text_contents()


def test_every_section_and_figure_is_there(page):
    assert page.locator("nav a").all_text_contents() == [
        *("Summary", "Map", "Admixture", "Components", "Recurrence", "Likely loans", "Relevance"),
        *("Checks", "Diagnostics", "Comparison", "Words", "Derivations", "Rules", "Forms", "Trees"),
    ]
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) == 8 and min(widths) > 0
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    page.set_viewport_size({"width": 1280, "height": 800})


def test_markup_stays_text(page):
    assert page.locator("#bold").count() == 0
    assert MARKUP in page.locator("h1").text_content()
    words = page.locator("#words table:visible")
    assert column(words, 2)[0] == column(words, 4)[0] == MARKUP
    assert MARKUP in page.locator(".derivation").text_content()


def test_words_are_searched_narrowed_sorted_and_paged_a_page_at_a_time(page):
    words = page.locator("#words .searchable:visible")
    status = words.locator("output")
    assert status.text_content() == "1–15 of 40,000"
    assert page.evaluate("document.querySelectorAll('*').length") < 3000
    words.get_by_text("Next").click()
    assert column(words, 1)[0] == "16.0"
    for query in ("ga\u0303:", "ɡ ãː", "l1 ɡã"):
        words.locator("input").fill(query)
        assert column(words, 4) == ["ɡ ãː"]
    words.locator("input").fill("s > h / a _ a")
    assert column(words, 5) and all("s > h / a _ a" in seen for seen in column(words, 5))
    words.locator("input").fill("")
    words.get_by_label("Language", exact=True).select_option(label="L3")
    assert status.text_content() == "1–15 of 6,700"
    words.get_by_role("button", name="Probability").click()
    lowest = np.array(column(words, 7), dtype=float)
    assert lowest[0] < 0.9 and (np.diff(lowest) >= 0).all()


def test_a_word_has_the_same_component_number_under_either_fit(page):
    first = column(page.locator("#words table:visible"), 6)
    page.locator("#words").get_by_role("button", name="Diagonal").click()
    assert page.locator("#relevance .absent").is_visible()
    assert column(page.locator("#words table:visible"), 6) == first
    assert set(first) == {"1", "2", "3"}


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
