"""`mutate`: small edits to the specification, and whether the proofs notice them."""
