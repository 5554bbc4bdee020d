"""The toolchain, the cache of compiled programs, and runs of CmdStan."""
