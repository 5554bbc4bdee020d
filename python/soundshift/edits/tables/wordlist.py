"""`wordlist.tsv`: every word of the data in its alignment, with the predicted ones.

A predicted word repeats its TOKENS under GUESS, and is predicted afresh when the list is read back.
Once the two differ, the word is the user's, and is learned from.
"""

from collections import defaultdict

import numpy as np
import pandas as pd

from soundshift.comparative.wordlist import wordlist_table
from soundshift.edits.study import Study
from soundshift.edits.tables.forms import predictions, rivals, written
from soundshift.inputs.records import Segments, Word
from soundshift.phonology.segments import GAP


def wordlist_of(study: Study) -> pd.DataFrame:
    family, numbers = study.family, {each.id: k for k, each in enumerate(study.sets)}
    used = [word for word in family.words if word.segments]
    aside = [word for word in family.set_aside if word.segments]
    free = 1 + max((int(w.id) for w in (*used, *aside) if w.id.isdecimal()), default=0)
    notes = [("", "", "")] * (len(used) + len(aside))
    guesses: list[Word] = []
    for k, language, words, chances in predictions(study):
        name = study.sets[k].id
        concept = study.concepts.get(name, "")
        guesses.append(Word(str(free + len(guesses)), language, words[0], name, concept))
        doubts = written(study, rivals(words, chances))
        notes.append((study.spelled(words[0]), f"{chances[0]:.2f}", doubts))
    listed = _aligned(
        study, [*used, *aside, *guesses], numbers, range(len(used), len(used) + len(aside))
    )
    extra = zip(("GUESS", "PROBABILITY", "RIVALS"), zip(*notes, strict=True), strict=True)
    return wordlist_table(listed, family.spelling, **dict(extra))


def _aligned(study: Study, words: list[Word], numbers: dict[str, int], aside: range) -> list[Word]:
    """Words that the model set aside, such as loans, join their sets as further languages."""
    rows = [word.language for word in words]
    aligned = study.history.arranged(sorted({*rows} & {*study.tree.names}))
    joined: dict[int, list[Segments]] = defaultdict(list)
    for at in aside:
        k = numbers.get(words[at].cognate_set, -1)
        fits = k >= 0 and len(words[at].segments) < aligned.width
        rows[at] = f"\t{len(joined[k])}" if fits else ""
        joined[k] += [words[at].segments] * fits
    for turn in range(max(map(len, joined.values()), default=0)):
        further = np.zeros((len(study.sets), aligned.width), np.int32)
        for k, forms in joined.items():
            for form in forms[turn : turn + 1]:
                further[k, : len(form)] = aligned.alphabet.encode(form)
        aligned = aligned.with_words(f"\t{turn}", further)
    (sounds, starts), found = aligned.columns, []
    for word, row in zip(words, rows, strict=True):
        cells, own = [], iter(word.segments)
        if row:
            k = numbers[word.cognate_set]
            cells = sounds[starts[k] : starts[k + 1] - 1, aligned.languages.index(row)].tolist()
        found.append(
            word._replace(aligned=tuple(GAP if c == aligned.gap else next(own) for c in cells))
        )
    return found
