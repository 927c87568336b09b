"""Questions over tables whose word order says little: all that they mention is said of one row.

`proposer.sketches` takes a question through these steps. Any of them may raise `Unreadable`, which drops that one try.

1. `cutting` cuts it into mentions, each a `Piece` with the small words that lead up to it.
2. `ordering`, `joining`, `moving`, `asking` and `extras` rearrange those, and `misfits` rules some out.
3. `figures`, `rankings` and `checking` give each its part, in a `Cast`.
4. `shapes` makes phrases of the cast, as the grammar would have.

Throughout, `m` is the `Meanings`, which says what a mention could stand for in this store.
"""
