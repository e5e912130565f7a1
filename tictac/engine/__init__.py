"""The fast engine: `blocks` lays positions out, `solver` sweeps back, `counting` sweeps forward."""
