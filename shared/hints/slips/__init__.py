"""Find a slip in a student's own code, by trying small edits of it against the public cases."""
