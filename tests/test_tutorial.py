import re
from pathlib import Path

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.md"


def test_the_tutorials_python_runs_as_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", TUTORIAL.read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    exec("\n".join(blocks), names)
    assert [path.name for path in tmp_path.iterdir()] == ["admixture.pdf"]
    assert names["known"] in names["placed"].similar["similar_to"][:3].tolist()
    assert names["meaning"].recurrence["recurs"].all()
