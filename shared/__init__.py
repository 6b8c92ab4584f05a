"""What students get whole: data, embeddings, metrics, plots and the checks."""
