"""Simulated words, and lists of textbook laws in random order, which feed and bleed each other."""

import random

from soundshift.comparative.laws.deriving import derive
from soundshift.comparative.laws.parsing import parse_law

TEXTBOOK = (
    "p t k > b d ɡ / V _ V",
    "b d ɡ > β ð ɣ / V _ V",
    "b d ɡ > p t k / _ #",
    "k ɡ > tʃ dʒ / _ V[front]",
    "t > s / _ i",
    "k > ʃ / _ a",
    "s > h / # _",
    "s > r / V _ V",
    "p > f",
    "l > r",
    "l > w / _ {C #}",
    "n > m / _ C[labial]",
    "e o > i u / _ #",
    "a > e / _ C₀ i",
    "o > u / _ C[nasal]",
    "e > je / in the first syllable",
    "a > ə / in the last syllable",
    "{i u} > ∅ / V C _ #",
    "C[nasal] > ∅ / _ #",
    "C > ∅ / _ #",
    "s > ∅ / _ C",
    "∅ > e / # _ r",
    "∅ > d / n _ r",
    "an > õ / _ C",
    "V > [nasal] / _ C[nasal]",
    "V > [long] / in the penult unless in a closed syllable",
)


def words(count, seed):
    rng, found = random.Random(seed), {}
    while len(found) < count:
        word = []
        for _ in range(rng.choice((2, 2, 3))):
            word += [rng.choice("ptkptkbdɡmnslr"), rng.choice("aaeiou")]
            word += [rng.choice("nnslrktd")] * (rng.random() < 0.3)
        found[tuple(word)] = None
    return list(found)


def cascade(count, seed):
    return random.Random(seed).sample(TEXTBOOK, count)


def pairs_by(laws, etyma):
    laws = [parse_law(law) if isinstance(law, str) else law for law in laws]
    derivations, _ = derive(laws, [(etymon, ()) for etymon in etyma])
    return [(etymon, each.derived) for etymon, each in zip(etyma, derivations, strict=True)]


def noisy(etyma, rng):
    """Pairs that no law connects, in three ways."""
    swaps = dict(zip("ptkbdɡmnslraeiou", "fsxβðɣnmhrləieuo", strict=True))
    alike = {sound: "aeiou" if sound in "aeiou" else "ptkbdɡmnslr" for sound in swaps}
    reflexes = {
        "unrelated words": [word[:-1] for word in rng.sample(etyma, len(etyma))],
        "random sounds": [
            tuple(rng.choice(alike[s]) if rng.random() < 0.2 else s for s in word) for word in etyma
        ],
        "sporadic changes": [
            tuple(swaps[s] if rng.random() < 0.25 else s for s in word) for word in etyma
        ],
    }
    return {name: list(zip(etyma, own, strict=True)) for name, own in reflexes.items()}
