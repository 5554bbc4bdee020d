"""The IPA chart: what each letter and diacritic says about a sound."""

# By manner and place: the voiceless letters, then the voiced ones.
_CONSONANTS = {
    "plosive": {
        "bilabial": "p|bɓ", "alveolar": "t|dɗ", "retroflex": "ʈ|ɖᶑ", "alveolopalatal": "ȶ|ȡ",
        "palatal": "c|ɟʄ", "velar": "k|ɡɠ", "uvular": "q|ɢʛ", "pharyngeal": "ʡ|", "glottal": "ʔ|",
    },
    "nasal": {
        "bilabial": "|m", "labiodental": "|ɱ", "alveolar": "|n", "retroflex": "|ɳ",
        "alveolopalatal": "|ȵ", "palatal": "|ɲ", "velar": "|ŋ", "uvular": "|ɴ",
    },
    "fricative": {
        "bilabial": "ɸ|β", "labiodental": "f|v", "dental": "θþ|ð", "alveolar": "sɬ|zɮ",
        "postalveolar": "ʃɧ|ʒ", "retroflex": "ʂ|ʐ", "alveolopalatal": "ɕ|ʑ", "palatal": "ç|ʝ",
        "velar": "x|ɣ", "uvular": "χ|ʁ", "pharyngeal": "ħʜ|ʕʢ", "glottal": "h|ɦ",
    },
    "approximant": {
        "bilabial": "ʍ|w", "labiodental": "|ʋ", "alveolar": "|ɹlɫł", "retroflex": "|ɻɭ",
        "alveolopalatal": "|ȴ", "palatal": "|jɥʎ", "velar": "|ɰʟ",
    },
    "trill": {"bilabial": "|ʙ", "alveolar": "|r", "uvular": "|ʀ"},
    "tap": {"labiodental": "|ⱱ", "alveolar": "|ɾɺ", "retroflex": "|ɽ"},
    "click": {
        "bilabial": "ʘ|", "dental": "ǀ|", "alveolar": "ǃǁ|", "palatal": "ǂ|",
    },
}  # fmt: skip

# By height and backness: the unrounded letters, then the rounded ones. `a` is central, as in
# most transcriptions.
_VOWELS = {
    "close": {"front": "i|y", "central": "ɨɿʅ|ʉʮʯ", "back": "ɯ|u"},
    "near-close": {"front": "ɪıɩ|ʏ", "central": "ᵻ|ᵿ", "back": "|ʊɷ"},
    "close-mid": {"front": "e|ø", "central": "ɘ|ɵ", "back": "ɤ|o"},
    "mid": {"front": "ᴇ|", "central": "əɚ|"},
    "open-mid": {"front": "ɛ|œ", "central": "ɜɝ|ɞ", "back": "ʌ|ɔ"},
    "near-open": {"front": "æ|", "central": "ɐ|"},
    "open": {"front": "|ɶ", "central": "aᴀ|", "back": "ɑ|ɒ"},
}

_ALSO = {
    "lateral": "lɫłɭȴʎʟɬɮɺǁ",
    "rhotic": "rɾɽɹɻʀʁɺɚɝ",
    "sibilant": "szʃʒʂʐɕʑɧ",
    "glide": "jɥwʍʋɰ",
    "implosive": "ɓɗᶑʄɠʛ",
    "labialised": "wʍɥ",
    "velarised": "wʍɫł",
    "apical": "ɿʅʮʯ",
}

RAISED_NASALS = "ⁿᵐᵑᶮᶯᶰᶬ"
_MARKS = {
    "long": "ː", "half-long": "ˑ", "short": "\u0306",
    "aspirated": "ʰ", "breathy": "ʱ\u0324", "creaky": "\u0330", "ejective": "ʼ",
    "glottalised": "ˀ", "labialised": "ʷᶣ", "palatalised": "ʲᶣ", "velarised": "ˠ\u0334",
    "pharyngealised": "ˤ", "nasalised": "\u0303\u0328", "rhotic": "˞",
    "nasal-release": RAISED_NASALS, "uvular-release": "ʶ",
    "syllabic": "\u0329\u030d", "non-syllabic": "\u032f\u0311",
    "voiceless": "\u0325\u030a", "voiced": "\u032c", "dental": "\u032a",
    "apical": "\u033a", "laminal": "\u033b", "unreleased": "\u031a",
    "raised": "\u031d", "lowered": "\u031e", "advanced": "\u031f",
    "advanced-root": "\u0318", "retracted-root": "\u0319",
    "retracted": "\u0320\u0331", "centralised": "\u0308\u033d",
    "high-tone": "\u0301\u030b", "mid-tone": "\u0304", "low-tone": "\u0300\u030f",
    "falling-tone": "\u0302", "rising-tone": "\u030c",
    "strong": "\u0348", "weak": "\u0349", "fricated": "\u0353", "whistled": "\u032b\u034e",
    "more-rounded": "\u0339", "less-rounded": "\u031c", "linguolabial": "\u033c",
    "lateral-release": "ˡ", "trilled-release": "ʳ", "sibilant-release": "ˢᶻ",
}  # fmt: skip

# What a mark means when it stands before its letter, where that is something else.
BEFORE = {
    "nasal-release": "prenasalised", "aspirated": "preaspirated", "breathy": "preaspirated",
    "glottalised": "preglottalised", "labialised": "prelabialised",
}  # fmt: skip

PLACES = frozenset(place for row in _CONSONANTS.values() for place in row)
MANNERS = frozenset([*_CONSONANTS, "affricate"])
HEIGHTS = tuple(_VOWELS)
BACKNESSES = ("front", "central", "back")

CLICKS = "ʘǀǃǁǂ"
SANDHI = "⁻"  # Between a tone and the form that it takes in this word.
TONE_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
TONE_BARS = "˩˨˧˦˥"
TONE_LETTERS = TONE_DIGITS + TONE_BARS


def _letters() -> dict[str, frozenset[str]]:
    charts = (
        ("consonant", _CONSONANTS, ("voiceless", "voiced")),
        ("vowel", _VOWELS, ("unrounded", "rounded")),
    )
    return {
        letter: frozenset([kind, row, column, side, *(p for p in _ALSO if letter in _ALSO[p])])
        for kind, chart, sides in charts
        for row, cells in chart.items()
        for column, cell in cells.items()
        for side, letters in zip(sides, cell.split("|"), strict=True)
        for letter in letters
    }


LETTERS = _letters()
DIACRITICS = {
    mark: frozenset(name for name in _MARKS if mark in _MARKS[name])
    for mark in "".join(_MARKS.values())
}
