"""Certificates: a signed statement of one reply, with the proof that the ledger holds its receipt."""
