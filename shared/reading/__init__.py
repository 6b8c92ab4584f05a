"""Find the answers in a saved notebook, and load them without running the rest."""
