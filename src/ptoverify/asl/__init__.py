"""ASL1 text to a resolved program: lexer, parser, names, types and the standard library."""
