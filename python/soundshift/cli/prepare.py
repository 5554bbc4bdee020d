from soundshift.cli import options


def command(
    data: options.Data,
    out: options.Out = None,
    alignments: options.Alignments = "em",
    min_count: options.MinCount = None,
    min_forms: options.MinForms = None,
    segments: options.Segments = None,
    ancestor: options.Ancestor = None,
    languages: options.Languages = None,
    profile: options.Profile = None,
) -> None:
    """Align the data, then extract its sound changes."""
    from soundshift.dialects.preparing import prepare

    folder = options.results_folder(out, data, "prepare")
    prepared = prepare(
        data,
        out=folder,
        alignments=alignments,
        min_count=min_count,
        min_forms=min_forms,
        segments=segments,
        ancestor=ancestor,
        languages=languages,
        profile=profile,
    )
    origin = "Simulated data: " if prepared.details["simulated"] else ""
    print(f"{origin}{prepared}\nWritten to {folder}")
