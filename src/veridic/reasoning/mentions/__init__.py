"""Questions over tables whose word order says little: all that they mention is said of one row."""
