from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import soundshift
from soundshift.cli import options
from soundshift.errors import InputError

if TYPE_CHECKING:
    from soundshift.dialects.evaluation.saved import Comparison


@options.also(options.preparation)
def command(
    data: options.Data,
    model: Annotated[
        list[str] | None,
        Option(
            "--model",
            "--models",
            metavar="NAME,...",
            help="Models, as for fit. May be repeated. [default: diagonal,bgp,ggp,shared]",
        ),
    ] = None,
    components: Annotated[
        list[str] | None,
        Option(
            "-K",
            metavar="N,...",
            help="Numbers of components. May be repeated. [default: 2,4,8,16, up to the number "
            "of languages]",
        ),
    ] = None,
    out: options.Out = None,
    folds: Annotated[int, Option(metavar="N", help="Each word is held out in one of these.")] = 5,
    starts: Annotated[int, Option(metavar="N", help="Starts for each fold, which are pooled.")] = 1,
    backend: Annotated[str, Option(metavar="advi|nuts", help="As for fit.")] = "advi",
    seed: options.Seed = 1,
    scheduler: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="A Dask scheduler to run on. [default: this machine]"),
    ] = None,
    **preparation: Any,
) -> None:
    """Cross-validate models and numbers of components, and recommend one."""
    folder = options.results_folder(out, data, "compare")
    result = soundshift.compare(
        data,
        model=_listed(model),
        K=[_whole_number(text) for text in _listed(components)],
        out=folder,
        folds=folds,
        starts=starts,
        backend=backend,
        seed=seed,
        scheduler=scheduler,
        **preparation,
    )
    print("\n".join(_summary(result)))
    print(f"Results are in {folder}")


def _summary(result: Comparison) -> list[str]:
    details = result.details
    lines = [
        f"Held-out loss on {details['data']}{' (simulated)' if details['simulated'] else ''}, "
        f"in nats a token, over {details['options']['folds']} folds:",
        f"{'Model':<14}{'K':>3}  {'Loss':>6}  Above the best model (paired)",
    ]
    for row in result.table.fillna({"K": 0}).itertuples():
        lines.append(
            f"{row.model:<14}{row.K or '':>3}  {row.loss:.4f}  {row.difference:+.4f} ± "
            f"{row.difference_se:.4f}{'  recommended' if row.recommended else ''}"
        )
    return [*lines, result.recommendation, result.null_check, *details["notes"]]


def _listed(values: list[str] | None) -> list[str]:
    return " ".join(values or []).replace(",", " ").split()


def _whole_number(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise InputError(f"-K takes whole numbers, such as 2,4,8, not {text!r}.") from None
