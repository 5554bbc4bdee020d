"""The names that people give to columns. Case, spaces and punctuation do not count."""

ID = ("wordid", "id")
LANGUAGE = ("language", "doculect", "languageid", "lang", "taxon", "taxa", "glottocode")
ETYMON = ("etymon", "protoform")
REFLEX = ("reflex",)
ALIGNED_ETYMON = ("alignedetymon", "etymonalignment", "etymonaligned")
ALIGNED_REFLEX = ("alignedreflex", "reflexalignment", "reflexaligned")
SEGMENTS = ("tokens", "segments")
FORM = ("ipa", "form", "value", "word", "counterpart")
COGNATE_SET = ("cogid", "cognateset", "cognatesetid", "cognateid", "cognacy", "cogids")
CONCEPT = ("concept", "parameterid", "gloss", "meaning")
ALIGNMENT = ("alignment",)
NAME = ("name",)
LATITUDE = ("latitude", "lat")
LONGITUDE = ("longitude", "lon", "long", "lng")

ROW_LABEL = (*COGNATE_SET, *ID, "set", "setid", "cognate", "number", "item")
REMARK = ("note", "comment", "remark", "source", "reference", "page")
GRAPHEME = ("grapheme",)
KNOWN = frozenset(
    [*ROW_LABEL, *LANGUAGE, *ETYMON, *REFLEX, *SEGMENTS, *FORM, *CONCEPT, *LATITUDE, *GRAPHEME]
)


def key(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
