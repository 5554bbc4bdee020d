import soundshift
from soundshift.cli import options


def command(
    data: options.Data,
    out: options.Out = None,
    alignments: options.Alignments = "em",
    ancestor: options.Ancestor = None,
    profile: options.Profile = None,
) -> None:
    """Align each etymon with its reflex."""
    folder = options.results_folder(out, data, "align")
    table = soundshift.align(
        data, out=folder, alignments=alignments, ancestor=ancestor, profile=profile
    )
    pairs = "simulated pairs" if data == "example" else "pairs"
    print(f"Aligned {len(table):,} {pairs}: {folder / 'alignments.csv'}")
