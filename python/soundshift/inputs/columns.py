"""The names that people give to columns, and the role that each name implies."""

import re
from collections.abc import Mapping, Sequence

from soundshift.errors import InputError

# Case, spaces and punctuation do not count. Of two names, the earlier is preferred.
ID = ("wordid", "id", "formid")
LANGUAGE = (
    *("language", "doculect", "languageid", "lang", "taxon", "taxa", "languagename", "variety"),
    *("dialect", "lect", "doculectid", "languages", "site", "locality", "village", "location"),
    *("place", "sprache", "langue", "lengua", "idioma", "lingua", "glottocode"),
)
ETYMON = ("etymon", "protoform", "etyma", "etymons", "reconstruction")
REFLEX = ("reflex", "reflexes")
ALIGNED_ETYMON = ("alignedetymon", "etymonalignment", "etymonaligned")
ALIGNED_REFLEX = ("alignedreflex", "reflexalignment", "reflexaligned")
SEGMENTS = ("tokens", "segments")
TRANSCRIPTION = ("ipa", "transcription", "phonemic", "phonetic", "pronunciation", "phonetics")
WRITTEN = ("form", "value", "word", "counterpart", "lexeme", "entry", "orthography", "spelling")
COGNATE_SET = (
    *("cogid", "cognateset", "cognatesetid", "cognateid", "cognacy", "cognateclass", "cogset"),
    *("cognate", "cognates", "cognategroup", "cognatecode", "set", "setid", "etymonid"),
)
PARTIAL_SETS = ("cogids", "partialids", "partialcognacy", "crossids")
CONCEPT = (
    *("concept", "parameterid", "gloss", "meaning", "conceptname", "concepts", "conceptid"),
    *("concepticongloss", "translation", "definition", "sense", "parameter", "glosses"),
)
LOAN = ("loan", "borrowed", "borrowing", "loanword", "isloan", "loans", "markedloan")
DOUBT = ("doubt", "doubtful", "uncertain")
FOUND_SETS = "probability"  # The role that tells our own `cognates.csv`, fed back.
GUESS = ("guess",)
ALIGNMENT = ("alignment",)
NAME = ("name",)
LATITUDE = ("latitude", "lat")
LONGITUDE = ("longitude", "lon", "long", "lng")
GLOTTOCODE = ("glottocode",)
GRAPHEME = ("grapheme",)

ROW_LABEL = (*COGNATE_SET, *ID, "number", "item")
# A header with one of these words says something about the forms, and holds none.
REMARKS = frozenset(
    [
        *("note", "notes", "comment", "comments", "remark", "remarks", "source", "sources"),
        *("reference", "references", "page", "pages", "pos", "speech", "wordclass", "category"),
        *("class", "domain", "field", "semantic", "grammar", "gender", "status", "frequency"),
        *("id", "number", "loan", "loans", "borrowed", "doubt", "latitude", "longitude"),
        *("glottocode", "iso", "code", "name", "region", "country", "family", "subgroup"),
        *("branch", "group", "speaker", "informant", "date", "year"),
    ]
)
GLOSSES = frozenset(["gloss", "glosses", "meaning", "concept", "translation", "definition"])
KNOWN = frozenset(
    [
        *(*ROW_LABEL, *LANGUAGE, *ETYMON, *REFLEX, *SEGMENTS, *TRANSCRIPTION, *WRITTEN, *CONCEPT),
        *(*PARTIAL_SETS, *LATITUDE, *GRAPHEME),
    ]
)
ROLES = ("language", "concept", "form", "cognate_set", "etymon", "reflex", "id", "loan")


def key(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def words_of(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", name.casefold()))


def chosen_columns(column: Mapping[str, str] | Sequence[str] | str | None) -> dict[str, str]:
    """The columns that `--column ROLE=NAME` names, by role."""
    if not isinstance(column, Mapping):
        texts = [column] if isinstance(column, str) else column or ()
        column = {role: name for role, _, name in (text.partition("=") for text in texts)}
    roles = {key(role): role for role in ROLES}
    for role, name in column.items():
        if key(role) not in roles or not name.strip():
            raise InputError(
                f"--column takes ROLE=NAME, such as form=IPA, not {role}={name}. "
                f"The roles are {', '.join(ROLES)}."
            )
    return {roles[key(role)]: name.strip() for role, name in column.items()}
