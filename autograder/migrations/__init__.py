"""Convert what an earlier release stored. No other package knows an older format."""
