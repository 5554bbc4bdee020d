"""Turns a command's function into its command line."""

import os
from collections.abc import Callable
from importlib import import_module
from inspect import Parameter, Signature
from typing import Annotated, Any

import typer

from soundshift.commands.declaring import Option, declared
from soundshift.errors import InputError
from soundshift.locations import results_folder

# The Makefile hands each of its variables on under this prefix, so it need know no option.
MAKE_PREFIX = "SOUNDSHIFT_MAKE_"
_BESIDE_THEIR_INPUT = ("ppc", "report")


def command_line(name: str) -> Callable[..., None]:
    """A function for Typer, which takes texts, runs the command and prints its summary."""
    function = getattr(import_module(f"soundshift.commands.{name}"), name)
    parameters = list(declared(function))

    def run(**texts: Any) -> None:
        # Typer gives a parameter's name in lower case.
        given = {each.name: _value(each, option, texts) for each, option in parameters}
        several = [
            given.pop(each.name) for each, _ in parameters if each.kind is each.VAR_POSITIONAL
        ]
        if "out" in given and not given["out"] and name not in _BESIDE_THEIR_INPUT:
            leaf = given["model"] if name == "fit" else "applied" if given.get("apply") else name
            given["out"] = results_folder(given.get("data", "cdial"), leaf)
        given = {key: value for key, value in given.items() if value is not None}
        result = function(*(several[0] or () if several else ()), **given)
        print(*import_module(f"soundshift.cli.{name}").summary(result, given), sep="\n")

    run.__doc__ = function.__doc__.partition("\n")[0]
    vars(run)["__signature__"] = Signature([_for_typer(*each) for each in parameters])
    return run


def _is_list(parameter: Parameter, option: Option) -> bool:
    return option.repeated or parameter.kind is Parameter.VAR_POSITIONAL


def _for_typer(parameter: Parameter, option: Option) -> Parameter:
    kind: Any = list[str] | None if _is_list(parameter, option) else str | None
    if parameter.kind is Parameter.KEYWORD_ONLY:
        default = "" if parameter.default in (None, ()) else f" [default: {parameter.default}]"
        shown = typer.Option(*option.flags, metavar=option.metavar, help=option.help + default)
    else:
        shown = typer.Argument(metavar=option.metavar, help=option.help)
    required = parameter.kind is Parameter.POSITIONAL_OR_KEYWORD
    return Parameter(
        parameter.name.lower(),
        Parameter.KEYWORD_ONLY,
        default=Parameter.empty if required else None,
        annotation=Annotated[str if required else kind, shown],
    )


def _value(parameter: Parameter, option: Option, texts: dict[str, Any]) -> Any:
    text = texts[parameter.name.lower()]
    if not text and (from_make := os.environ.get(MAKE_PREFIX + option.variable)):
        text = [from_make] if _is_list(parameter, option) else from_make
    if text is None or text == []:
        return None if parameter.default is Parameter.empty else parameter.default
    try:
        return text if parameter.kind is Parameter.VAR_POSITIONAL else option.read(text)
    except ValueError:
        shown = " ".join(text) if option.repeated else text
        wanted = option.metavar.replace("N,...", "whole numbers, such as 2,4,8")
        wanted = {"N": "a whole number"}.get(wanted, wanted)
        raise InputError(f"{option.flags[0]} takes {wanted}, not {shown!r}.") from None
