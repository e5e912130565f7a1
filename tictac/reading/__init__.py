r"""Boards as people write them. Imports `support`.

Start at `values.read`. `captions` takes the words off a text, `layouts` finds the rows in the rest,
and `cells` cuts them up. `decoration` adds the readings that leave out bullets, rules or a header.
`regular` checks all the readings, and `choice` takes one or refuses. `statements` reads the words.

An example such as "X.O\n.X." → X.O/.X. gives a text, and what `values.read` makes of it.
"""
