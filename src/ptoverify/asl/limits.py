"""Sizes past which input is refused. Each is well above what the PTO specification needs."""

MAX_FILE_BYTES = 128 << 20
MAX_NESTING = 80
MAX_OPERANDS = 2000
MAX_WIDTH = 1 << 22
MAX_INTEGER_BITS = 1 << 22
MAX_ARRAY_LENGTH = 1 << 64

# One ASL call takes one Python frame in execution, so this is also the limit on recursion.
PYTHON_FRAMES = 60_000
