import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from reading import read_corpus
from soundshift import InputError, RunError
from soundshift.inputs import downloads

FILES = {
    downloads.FORMS: "aaaa1234\t# V g\\tsup{h} a: \\;N #\t# k\\:s a \\s{r} #\n",
    downloads.OFFSETS: "0 1 3 4 4 6\n",
    downloads.PLACES: "aaaa1234\tAaa\tIndo-European\t\tEurasia\t0\t25.5\t77.0\n",
}


@pytest.fixture
def server(tmp_path, monkeypatch):
    """An invented corpus of one row, served on the loopback address."""
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    running = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
    checksums = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in FILES.items()}
    monkeypatch.setattr(downloads, "BASE_URL", f"http://127.0.0.1:{running.server_port}/")
    monkeypatch.setattr(downloads, "CHECKSUMS", checksums)
    monkeypatch.setenv("SOUNDSHIFT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("SOUNDSHIFT_MIRROR", raising=False)
    yield running
    stop(running)


def stop(server):
    server.shutdown()
    server.server_close()


def test_downloads_once_and_converts(server):
    corpus = read_corpus("cdial")
    assert [" ".join(row) for row in corpus.pairs[0].supplied] == ["- kʂ a r̩ -", "ʋ ɡʱ aː - ɴ"]
    assert corpus.languages["aaaa1234"][:4] == ("aaaa1234", "Aaa", 25.5, 77.0)
    stop(server)
    assert read_corpus("cdial").words == corpus.words


def test_a_damaged_copy_in_the_cache_is_fetched_again(server):
    downloads.fetch(downloads.OFFSETS).write_text("damaged")
    assert downloads.fetch(downloads.OFFSETS).read_text() == FILES[downloads.OFFSETS]


def test_a_changed_download_is_refused(server, tmp_path):
    (tmp_path / downloads.FORMS).write_text("changed")
    with pytest.raises(RunError, match="checksum"):
        read_corpus("cdial")
    assert not list((tmp_path / "cache" / "cdial").iterdir())


def test_without_a_network_it_says_what_to_put_where(server, tmp_path):
    stop(server)
    with pytest.raises(RunError) as error:
        read_corpus("cdial")
    assert all(part in str(error.value) for part in [*FILES, str(tmp_path), "SOUNDSHIFT_MIRROR"])


def test_a_mirror_is_verified(server, tmp_path, monkeypatch):
    monkeypatch.setenv("SOUNDSHIFT_MIRROR", str(tmp_path))
    with pytest.raises(InputError, match="has no cdial_stripped"):
        read_corpus("cdial")
    (tmp_path / "cdial_stripped.csv").write_text("changed")
    with pytest.raises(InputError, match="checksum"):
        read_corpus("cdial")
