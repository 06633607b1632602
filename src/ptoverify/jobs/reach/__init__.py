"""Jobs about what a machine can do from reset: `reach`, `trace`, and the proofs of invariants."""
