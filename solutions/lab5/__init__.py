"""Lab 5: does debiasing work?"""
