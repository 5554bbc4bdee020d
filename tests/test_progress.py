import time

from soundshift import progress


def test_short_steps_in_a_row_are_not_silent(monkeypatch, capsys):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0.3)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_FRAMES", 0.01)
    for _ in range(8):
        with progress.step("Reading"):
            time.sleep(0.1)
    assert "Reading" in capsys.readouterr().err
