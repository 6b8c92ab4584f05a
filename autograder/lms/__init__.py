"""Read and write the files of each learning management system (LMS)."""
