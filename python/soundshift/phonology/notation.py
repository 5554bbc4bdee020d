"""Sound changes as linguists write them."""

from soundshift.phonology.segments import NULL


def rule(left: str, source: str, right: str, outcome: str) -> str:
    """`kʂ > kʰ / a _ i`. An empty source or outcome is `∅`; an empty context is left out."""
    change = f"{source or NULL} > {outcome or NULL}"
    return f"{change} / {f'{left} _ {right}'.strip()}" if left or right else change
