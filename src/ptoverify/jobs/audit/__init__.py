"""`audit` and `recheck`: the evidence for each clause, and a second solver's word on it."""
