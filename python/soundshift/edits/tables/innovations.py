"""`innovations.csv`: what the languages of each clade share, and the others lack."""

from collections import defaultdict

import pandas as pd

from soundshift.edits.study import Study

COLUMNS = ["clade", "languages", "support", "kind", "innovation", "count", "example"]


def innovations_table(study: Study, rules: pd.DataFrame) -> pd.DataFrame:
    """The laws of the edge above a clade; and the cognate sets that most of its branches have, for
    a concept that the languages outside it express only with others. A clade with neither has one
    row of the kind `none`."""
    tree, family = study.tree, study.family
    attested = {name for each in family.sets for name in each.forms}
    clades, speakers, concepts = tree.clades(attested), defaultdict(set), study.concepts
    for word in family.words:
        if word.concept and word.segments:
            speakers[word.concept].add(word.language)
    rows = []
    for node, name in enumerate(tree.names):
        if not node or not tree.branches[name]:
            continue
        inside, branches = clades[name], [clades[child] for child in tree.branches[name]]
        languages = ", ".join(sorted(map(family.label, inside)))
        head = name, languages, tree.support[node] if tree.support else None
        laws = rules.loc[rules["child"] == name, ["rule", "count", "example"]]
        own = [("sound", *law) for law in laws.itertuples(index=False)]
        for each in family.sets:
            if each.id in concepts and inside.issuperset(each.forms):
                asked = speakers[concepts[each.id]]
                spread = sum(not branch.isdisjoint(each.forms) for branch in branches)
                if spread > 1 and 2 * len(each.forms) > len(asked & inside) and asked - inside:
                    example = study.spelled(next(iter(each.forms.values())))
                    what = f"{concepts[each.id]}: set {each.id}"
                    own.append(("word", what, len(each.forms), example))
        rows += [(*head, *row) for row in own or [("none", "", 0, "")]]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"support": float})
