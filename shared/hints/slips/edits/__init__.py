"""The small edits that the search tries. `generate` gathers them from the other files.

An edit has a cost, from 1 for the likeliest slips to about 4.5. Cheaper edits are tried first.
"""
