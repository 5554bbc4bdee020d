"""Drives an installed Firefox through Marionette. Playwright needs a patched build of its own."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

FIREFOX = next(filter(None, map(shutil.which, ("firefox-esr", "firefox"))), None)
PREFERENCES = {
    "marionette.port": 0,  # Any free one, which Firefox then writes in the profile.
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


@contextmanager
def firefox(profile):
    """Yields `send(command, **parameters)`, which returns the value of a WebDriver command."""
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [FIREFOX, "--headless", "--marionette", "--offline", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port, deadline = profile / "MarionetteActivePort", time.monotonic() + 120
            while not (port.exists() and port.read_text()):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            address = ("127.0.0.1", int(port.read_text()))
            with socket.create_connection(address, 120) as link, link.makefile("rb") as replies:

                def receive():
                    size = b"".join(iter(lambda: replies.read(1) or b":", b":"))
                    return json.loads(replies.read(int(size)))

                def send(name, **parameters):
                    message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
                    link.sendall(b"%d:%s" % (len(message), message))
                    _, _, error, result = receive()
                    assert not error, error
                    return result.get("value")

                receive()
                send("NewSession")
                yield send
        finally:
            process.terminate()
