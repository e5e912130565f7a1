"""The notebook widgets. `state` holds the games and has no widget code; `view` is shared."""
