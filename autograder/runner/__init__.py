"""What runs on Gradescope: read the upload, run it confined, score it."""
