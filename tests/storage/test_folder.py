import json
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from soundshift.errors import InputError
from soundshift.storage.folder import check_destination, extending, holds, read_record, replacing


def write(folder, command="fit", details=None, **files):
    with replacing(folder, command, details or {}) as draft:
        for name, text in files.items():
            (draft / name).write_text(text)


def contents(folder):
    return {p.name: p.read_text() for p in folder.iterdir() if p.is_file() and p.name != "run.json"}


def test_new_results_replace_all_of_ours_and_none_of_the_users(tmp_path):
    write(tmp_path, a="1", b="1")
    with extending(tmp_path) as draft:
        (draft / "check").write_text("1")
    (tmp_path / "notes").write_text("mine")
    (tmp_path / "b").write_text("edited")
    write(tmp_path, a="2")
    assert contents(tmp_path) == {"a": "2", "b": "edited", "notes": "mine"}


@pytest.mark.parametrize("name", ["a", "b", "run.json"])
def test_a_users_file_or_edit_is_never_overwritten(tmp_path, name):
    write(tmp_path, a="1")
    (tmp_path / name).write_text('{"mine": 1}')
    before = contents(tmp_path)
    with pytest.raises(InputError, match="not be overwritten"):
        write(tmp_path, a="2", b="2")
    assert contents(tmp_path) == before
    assert (tmp_path / name).read_text() == '{"mine": 1}'


def test_a_users_own_run_json_is_refused_before_any_work(tmp_path):
    (tmp_path / "run.json").write_text("[]")
    with pytest.raises(InputError, match="not be overwritten"):
        check_destination(tmp_path, "fit")


def test_a_lesser_command_does_not_remove_a_fit(tmp_path):
    write(tmp_path, "prepare", a="1")
    write(tmp_path, "fit", a="2")
    with pytest.raises(InputError, match="would remove"):
        write(tmp_path, "prepare", a="3")


def test_a_full_disk_leaves_earlier_results_whole(tmp_path):
    write(tmp_path, a="1")
    with pytest.raises(OSError), replacing(tmp_path, "fit", {}) as draft:
        (draft / "a").write_text("2")
        Path("/dev/full").write_text("2")
    assert contents(tmp_path) == {"a": "1"}
    assert not draft.exists()


@pytest.mark.parametrize("moves", range(3))
def test_a_writer_that_dies_while_publishing_is_finished_by_the_next_reader(
    tmp_path, monkeypatch, moves
):
    write(tmp_path, a="1", b="1", old="1")
    calls, move = count(), Path.replace

    def dying(source, target):
        if next(calls) == moves:
            raise SystemExit
        return move(source, target)

    with monkeypatch.context() as patched, suppress(SystemExit):
        patched.setattr(Path, "replace", dying)
        write(tmp_path, a="2", b="2")
    read_record(tmp_path, ["a", "b"])
    assert contents(tmp_path) == {"a": "2", "b": "2"}


def test_results_are_reused_only_when_whole_and_made_the_same_way(tmp_path):
    assert not holds(tmp_path, {"seed": 1})
    write(tmp_path, details={"seed": 1}, a="1")
    assert holds(tmp_path, {"seed": 1})
    assert not holds(tmp_path, {"seed": 2})
    (tmp_path / "a").unlink()
    assert not holds(tmp_path, {"seed": 1})


def test_a_record_cannot_delete_files_outside_its_folder(tmp_path):
    write(tmp_path / "out", a="1")
    (tmp_path / "outside").write_text("1")
    record = read_record(tmp_path / "out")
    record["files"]["../outside"] = record["files"]["a"]
    (tmp_path / "out/run.json").write_text(json.dumps(record))
    write(tmp_path / "out", a="2")
    assert (tmp_path / "outside").exists()


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "run.json").write_text('{"format_version": 99, "command": "fit", "files": {}}')
    with pytest.raises(InputError, match="newer soundshift"):
        read_record(tmp_path)
