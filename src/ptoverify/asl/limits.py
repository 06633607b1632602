"""Sizes past which input is refused. Each is well above what the PTO specification needs."""

MAX_FILE_BYTES = 128 << 20
MAX_NESTING = 80
MAX_OPERANDS = 2000
MAX_DIGITS = 1 << 16
MAX_WIDTH = 1 << 22
MAX_INTEGER_BITS = 1 << 22
MAX_REAL_BITS = 1 << 20
MAX_ARRAY_LENGTH = 1 << 64
MAX_STRING_LENGTH = 1 << 24
MAX_TYPE_PARTS = 20_000
MAX_DEFINITION_DEPTH = 1000
MAX_CONSTANT_STEPS = 2_000_000

# One ASL call takes one Python frame in execution, so this is also the limit on recursion.
PYTHON_FRAMES = 60_000
