"""Fonts for names in any script."""

import unicodedata
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from soundshift.progress import say

MAIN_FONT = "DejaVu Sans"  # It comes with Matplotlib, and has the whole IPA.


def fonts_for(text: str) -> list[str]:
    """The main font, then installed ones for the letters that it lacks."""
    main = font_manager.get_font(font_manager.findfont(MAIN_FONT))
    lacking = {
        letter for letter in text if letter.isalpha() and not main.get_char_index(ord(letter))
    }
    scripts = {unicodedata.name(letter, "Unnamed").split()[0]: letter for letter in sorted(lacking)}
    return [MAIN_FONT, *filter(None, (_font_with(*each) for each in scripts.items()))]


@cache
def _font_with(script: str, letter: str) -> str | None:
    # The system is asked, since Matplotlib's list misses fonts installed after its first run.
    for path in sorted(font_manager.findSystemFonts(), key=lambda path: ("Sans" not in path, path)):
        with suppress(OSError, RuntimeError):
            if (font := FT2Font(path)).get_char_index(ord(letter)) and font.scalable:
                font_manager.fontManager.addfont(path)
                return font.family_name
    _say_missing(script if script == "CJK" else script.title())
    return None


@cache
def _say_missing(script: str) -> None:
    say(
        f"No installed font has the {script} script, so names in it are boxes in the figures. "
        f"Install one, such as Noto Sans {script}, and run this again."
    )
