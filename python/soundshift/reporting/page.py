"""`soundshift report`: one page, which works offline, for any mix of saved results."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from soundshift import progress
from soundshift.comparative import Cognates, Laws, load_cognates, load_laws
from soundshift.dialects.evaluation.saved import Comparison, load_comparison
from soundshift.dialects.saved import Fit, load_fit
from soundshift.edits.saved import Reconstruction, TreeRanking, load_reconstruction, load_trees
from soundshift.errors import InputError
from soundshift.reporting.checking import Checks, check_together, relevance_figure_name
from soundshift.reporting.figures import style
from soundshift.reporting.figures.comparison import draw_comparison
from soundshift.reporting.figures.maps import blank_map, draw_map
from soundshift.reporting.folders import Folder, check_writable, distinct, folders_of, publish
from soundshift.reporting.lineup import PAPER_MODELS, model_name
from soundshift.reporting.web import summary
from soundshift.reporting.web.comparative_views import CognatesView, LawsView
from soundshift.reporting.web.fit_view import FitView
from soundshift.reporting.web.rendering import render_page
from soundshift.reporting.web.tree_views import RankingView, ReconstructionView
from soundshift.storage.folder import Record, read_record

REPORT_FILE = "report.html"

Result = Fit | Comparison | Reconstruction | TreeRanking | Laws | Cognates
LOADERS: dict[str, Callable[[Path], Result]] = {
    "fit": load_fit,
    "compare": load_comparison,
    "reconstruct": load_reconstruction,
    "trees": load_trees,
    "laws": load_laws,
    "cognates": load_cognates,
}


@dataclass(frozen=True)
class Report:
    """The page, and the file that holds it, if one was written."""

    html: str = field(repr=False)
    path: Path | None


def make_report(results: Sequence[Result | Folder], out: Folder | None) -> Report:
    sources = distinct(results)
    with progress.step("Reading the results"):
        loaded = [result for source in sources for result in _results_in(source)]
    folder = Path(out) if out else next((s for s in sources if isinstance(s, Path)), None)
    shown = folders_of([*sources, *loaded])
    if folder:
        check_writable(folder, "report", [REPORT_FILE], shown)

    fits, comparisons = _only(Fit, loaded), _only(Comparison, loaded)
    checks = check_together(fits) if fits else None
    records = [result.run if isinstance(result, Fit) else result.details for result in loaded]
    with progress.step("Making the page"), style.house_style():
        plots = [draw_comparison(comparison) for comparison in comparisons]
        html = render_page(
            title=", ".join(_data_names(records)),
            simulated=_data_names([record for record in records if record.get("simulated")]),
            fits=_views(checks) if checks else [],
            figures=checks.figures if checks else {},
            comparisons=list(zip(comparisons, plots, strict=True)),
            reconstructions=[ReconstructionView.of(each) for each in _only(Reconstruction, loaded)],
            rankings=[RankingView(each) for each in _only(TreeRanking, loaded)],
            laws=[LawsView(each) for each in _only(Laws, loaded)],
            cognates=[CognatesView(each) for each in _only(Cognates, loaded)],
            summary=summary,
            model_name=model_name,
        )
    if not folder:
        return Report(html, None)
    with progress.step("Saving the figures"):
        files: dict[Path, Any] = {Path(REPORT_FILE): html.encode()}
        files |= checks.figure_files() if checks else {}
        numbered = {
            f"comparison-{at}" if at > 1 else "comparison": plot for at, plot in enumerate(plots, 1)
        }
        publish(folder, "report", files | style.figure_files(numbered), shown)
    return Report(html, folder / REPORT_FILE)


def _results_in(source: Result | Path) -> list[Result]:
    if not isinstance(source, Path):
        return [source]
    command = read_record(source)["command"]
    if command == "paper":
        return [load_fit(source / model) for model in PAPER_MODELS]
    if command not in LOADERS:
        raise InputError(
            f"{source} holds the results of `soundshift {command}`. "
            f"A report is made from those of {', '.join(LOADERS)} or paper."
        )
    return [LOADERS[command](source)]


def _data_names(records: Sequence[Record]) -> list[str]:
    return list(dict.fromkeys(record["data"] for record in records))


def _only[Kind](kind: type[Kind], results: Sequence[Result]) -> list[Kind]:
    return [result for result in results if isinstance(result, kind)]


def _views(checks: Checks) -> list[FitView]:
    """On the page each fit has a map of its own, large enough for the languages' names."""
    lineup, views = checks.lineup, []
    for at, (shown, checked) in enumerate(zip(lineup.fits, checks.fits, strict=True)):
        own_map = draw_map(lineup, [shown]) if len(lineup.fits) > 1 else checks.figures.get("map")
        relevance = checks.figures.get(relevance_figure_name(lineup, at))
        views.append(FitView(shown, checked, own_map, blank_map(lineup, shown), relevance))
    return views
