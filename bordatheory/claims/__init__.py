"""The ledger's entries: the papers' claims and ours."""
