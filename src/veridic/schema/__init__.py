"""What tables mean: their keys, names and units, the things that their columns imply, and their links."""
