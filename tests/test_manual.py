import re
from pathlib import Path

API = Path(__file__).parents[1] / "docs" / "python.md"


def test_the_python_example_runs_as_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", API.read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    exec("\n".join(blocks), names)
    assert [path.name for path in tmp_path.iterdir()] == ["admixture.pdf"]
    assert names["known"] in names["placed"].similar["similar_to"][:3].tolist()
    assert names["meaning"].recurrence["recurs"].all()


def test_the_manuals_links_lead_somewhere():
    for page in [API.parents[1] / "README.md", *API.parent.glob("*.md")]:
        text = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in slugs, f"{page.name}: {name}#{anchor}"
