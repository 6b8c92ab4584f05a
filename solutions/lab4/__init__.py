"""Lab 4: fair classifiers before, during and after training."""
