"""`diff`: what a change did to the proofs, the functions and the clauses."""
