"""The signed, tamper-evident log of a store, and the content-addressed files that lie beside it."""
