"""The course's data: public sets, word lists and seeded worlds whose truth is known."""
