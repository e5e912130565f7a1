"""Reading a board as people write it. `values.read_rows` is the way in."""
