"""Lab 7's questions: delayed impact, subgroups, causes, rankings, and the investigation."""
