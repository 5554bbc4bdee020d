from typing import Annotated

from typer import Argument


def command(
    models: Annotated[
        list[str] | None, Argument(metavar="[MODEL]...", help="As for fit. [default: all]")
    ] = None,
) -> None:
    """Install CmdStan and compile models now, rather than on first use."""
    from soundshift.dialects.terms.catalogue import MODELS, compile_models

    compile_models(models or MODELS)
    print(f"Ready: {', '.join(models or MODELS)}")
