"""A command's signature is its one declaration, for Python, the command line and Make."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import wraps
from inspect import Parameter, signature
from os import PathLike
from pathlib import Path
from typing import Any, get_args

from soundshift import storage
from soundshift.errors import InputError


@dataclass(frozen=True)
class Option:
    """What a parameter means to users. It stands in the parameter's `Annotated` type."""

    metavar: str
    help: str
    read: Callable[[Any], Any] = str  # from the command line's text, or all its texts if `repeated`
    repeated: bool = False
    choices: tuple[str, ...] = ()
    least: int | None = None
    most: int | None = None
    is_input: bool = False  # it may name files, which the command must then not replace
    flags: tuple[str, ...] = ()  # by default, the parameter's name
    variable: str = ""  # Make's; by default, the parameter's name in capitals

    def check(self, value: Any) -> None:
        flag = self.flags[0]
        if self.choices and value not in self.choices:
            raise InputError(f"{flag} must be one of {', '.join(self.choices)}, not {value}.")
        if self.least is not None and value < self.least:
            raise InputError(f"{flag} must be at least {self.least}, not {value}.")
        if self.most is not None and value > self.most:
            raise InputError(f"{flag} must be at most {self.most:,}, not {value}.")


def declared(function: Callable[..., Any]) -> Iterator[tuple[Parameter, Option]]:
    """Each parameter with its option. Those of an unpacked `TypedDict` come one by one."""
    scope = getattr(function, "__wrapped__", function).__globals__
    # Commands keep their annotations as text, since to evaluate a result's type imports its model.
    for parameter in signature(function).parameters.values():
        annotation = eval(parameter.annotation, scope)
        if parameter.kind is Parameter.VAR_KEYWORD:
            for name, each in get_args(annotation)[0].__annotations__.items():
                yield Parameter(name, Parameter.KEYWORD_ONLY, default=None), _option(name, each)
        else:
            yield parameter, _option(parameter.name, annotation)


def command[**Given, Result](function: Callable[Given, Result]) -> Callable[Given, Result]:
    """Before any work, check the options, and that the results will not replace an input."""

    @wraps(function)
    def checked(*positional: Given.args, **named: Given.kwargs) -> Result:
        options = {parameter.name: option for parameter, option in declared(function)}
        if unknown := sorted(named.keys() - options.keys()):
            raise TypeError(f"{function.__name__}() has no option {unknown[0]!r}.")
        given: dict[str, Any] = signature(function).bind(*positional, **named).arguments | named
        given = {name: value for name, value in given.items() if name in options}
        for name, value in given.items():
            if value is not None:
                options[name].check(value)
        if given.get("out") is not None:
            sources = (_paths(value) for name, value in given.items() if options[name].is_input)
            storage.refuse_replacing([path for paths in sources for path in paths], given["out"])
        with storage.explaining_limits():
            return function(*positional, **named)

    return checked


def _option(name: str, annotation: Any) -> Option:
    option: Option = getattr(annotation, "__value__", annotation).__metadata__[0]
    flags = option.flags or (f"--{name.replace('_', '-')}",)
    return replace(option, flags=flags, variable=option.variable or name.upper())


def _paths(value: Any) -> list[Path]:
    several = value if isinstance(value, list | tuple) else [value]
    return [Path(each) for each in several if isinstance(each, str | PathLike)]
