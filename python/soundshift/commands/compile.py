from __future__ import annotations

from typing import Annotated

from soundshift import dialects
from soundshift.commands.declaring import Option, command


@command
def compile(
    *models: Annotated[str, Option("[MODEL]...", "As for fit. [default: all]")],
) -> list[str]:
    """Install CmdStan and compile models now, rather than on first use."""
    names = list(models or dialects.MODELS)
    dialects.compile_models(names)
    return names
