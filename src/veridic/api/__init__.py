"""The Python interface: it opens a store and wires the parts together."""
