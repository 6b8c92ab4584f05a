"""Turn a unit's sources into its notebooks, tests and zips."""
