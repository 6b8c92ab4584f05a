"""Write a unit's notebook as one page, which needs no script and no network."""

from autograder.site.unit_pages.page import handout_page, solution_page, undrawn_formulas

__all__ = ["handout_page", "solution_page", "undrawn_formulas"]
