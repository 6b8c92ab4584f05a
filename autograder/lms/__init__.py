"""Readers and writers of what an LMS gives and takes. They know nothing of the class record.

`download`, `roster` and `grade_sheet` are the ways in and out, and `model` has what they return.
Each LMS has a module of its own, which `systems` lists.
"""
