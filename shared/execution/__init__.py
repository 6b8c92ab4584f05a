"""Run a notebook and call its answers, under limits on time and memory."""
