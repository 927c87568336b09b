"""A game in which the parts that answer questions run a player instead."""
