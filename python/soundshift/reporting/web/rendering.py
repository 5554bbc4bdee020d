"""Filling the templates. All text is escaped, and the page can load nothing from outside."""

import base64
import hashlib
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.figure import Figure

from soundshift.reporting.figures import style

PIXELS_PER_INCH = 135


def render_page(**content: Any) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {
        "image": _image,
        "cell": _cell,
        "as_words": _as_words,
    }
    script = "\n".join(
        _asset(name) for name in ("tables.js", "search.js", "atlas.js", "trees.js", "page.js")
    )
    return environment.get_template("page.html").render(
        **content,
        version=version("soundshift"),
        stylesheet=Markup(_asset("page.css")),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")


def _image(figure: Figure, description: str) -> Markup:
    svg = base64.b64encode(style.render(figure, "svg")).decode()
    width, height = (figure.get_size_inches() * PIXELS_PER_INCH).round().astype(int)
    tag = Markup('<img alt="{}" width="{}" height="{}" src="data:image/svg+xml;base64,{}">')
    return tag.format(description, width, height, svg)


def _as_words(examples: str) -> str:
    """`Hindi: k a r m a > k aː m; …` without the spaces between segments."""
    parts = (example.rpartition(": ") for example in examples.split("; "))
    return "; ".join(
        language + colon + " > ".join(form.replace(" ", "") for form in forms.split(" > "))
        for language, colon, forms in parts
    )


def _cell(value: Any) -> str:
    """Any value of a table, for reading."""
    if isinstance(value, dict):
        return ", ".join(f"{name} = {_cell(each)}" for name, each in value.items())
    if pd.api.types.is_list_like(value):
        return " ".join(map(_cell, value))
    if pd.isna(value):
        return "–"
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    if pd.api.types.is_float(value):
        whole = abs(value) >= 1000 or float(value).is_integer()
        return f"{value:,.0f}" if whole else f"{value:.4g}"
    return str(value)
