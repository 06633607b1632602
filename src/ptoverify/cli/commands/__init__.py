"""One module for each command, which it offers as `command`.

A module imports the engine inside its command, so that `--help` stays fast.
"""
