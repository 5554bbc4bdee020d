"""The two ways a command can fail with a message instead of a traceback."""


class InputError(ValueError):
    """The data or the options are wrong. The message names the cause and the fix."""


class RunError(RuntimeError):
    """The input was fine, but the work could not be finished."""
