"""The laws of many languages. The search holds Python's lock, so each core gets a process."""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence

from soundshift.comparative.laws.learning import learn
from soundshift.comparative.laws.tables import History
from soundshift.compiling import announce_first_use
from soundshift.inputs.records import Word
from soundshift.processes import available_cores, in_parallel
from soundshift.progress import step

type Batch = Mapping[str, Sequence[Word]]

WORDS_IN_A_BATCH = 3_000  # They take several times as long as a process takes to start.


def found_histories(words: Batch, most: int | None) -> list[History]:
    def elsewhere(batch: Batch) -> list[History]:
        found = _in_a_process(batch, most)
        progress.advance(_size(batch))
        return found

    announce_first_use("comparative")
    batches, found = list(_batches(words)), []
    with step("Finding laws", _size(words)) as progress:
        if _size(words) > 2 * WORDS_IN_A_BATCH and min(len(batches), available_cores()) > 1:
            found = [each for batch in in_parallel(elsewhere, batches) for each in batch]
        else:
            for language, own in words.items():
                found.append(_history(language, own, most))
                progress.advance(len(own))
    by_language = {each.language: each for each in found}
    return [by_language[language] for language in words]


def _history(language: str, words: Sequence[Word], most: int | None) -> History:
    inherited = [word for word in words if not word.loan]
    laws, orderings = learn([(word.etymon, word.segments) for word in inherited], most)
    return History.of(language, words, laws, [(each, inherited[each.word]) for each in orderings])


def _batches(words: Batch) -> Iterator[Batch]:
    """The largest languages first, so that the cores finish together."""
    batch = {}
    for language in sorted(words, key=lambda language: -len(words[language])):
        batch[language] = words[language]
        if _size(batch) >= WORDS_IN_A_BATCH:
            yield batch
            batch = {}
    if batch:
        yield batch


def _size(batch: Batch) -> int:
    return sum(map(len, batch.values()))


def _in_a_process(batch: Batch, most: int | None) -> list[History]:
    """Not by `multiprocessing`, which would run the user's own script again."""
    ended = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps((batch, most)),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"},
        check=False,
    )
    if ended.returncode:
        said = ended.stderr.decode(errors="replace")
        raise RuntimeError(f"The search for laws ended with status {ended.returncode}.\n{said}")
    return list(pickle.loads(ended.stdout))


if __name__ == "__main__":
    given, limit = pickle.load(sys.stdin.buffer)
    pickle.dump([_history(name, own, limit) for name, own in given.items()], sys.stdout.buffer)
