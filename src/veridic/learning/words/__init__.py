"""Distilling the word table, and reading the thesauri that users bring."""
