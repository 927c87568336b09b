"""Measuring brains, deciding which is live, and keeping every one that was."""
