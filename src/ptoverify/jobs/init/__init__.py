"""`init`: the files that make a specification's repository check itself."""
