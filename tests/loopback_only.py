"""Runs `module:function` as a script in which a socket that leaves this machine is an error."""

import os
import sys
from importlib import import_module


def refuse_other_hosts(event, arguments):
    is_use = event in ("socket.bind", "socket.connect", "socket.sendto")
    if is_use and isinstance(address := arguments[1], tuple) and address[0] != "127.0.0.1":
        print(f"Refused {event} with {address}", file=sys.stderr, flush=True)
        os._exit(99)


if __name__ == "__main__":
    sys.addaudithook(refuse_other_hosts)
    module, function = sys.argv.pop(1).split(":")
    getattr(import_module(module), function)()
