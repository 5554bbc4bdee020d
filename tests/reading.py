"""The two views of a file, as the commands take them."""

from soundshift.commands import stages


def read_corpus(data, **options):
    return stages.attested_pairs(data, options)


def read_family(data, **options):
    return stages.sets(data, options)
