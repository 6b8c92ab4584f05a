"""Run a notebook under limits, and find what each answer does on its cases.

The rule is that an answer earns what it does under Run All, where it is last defined or at the end
of the notebook. examine.py applies it. In the order of the data:

- statements.py and program.py read the notebook's code, and run nothing;
- runs.py starts jobs and watches them, with processes.py and limits.py;
- job.py, shell.py and packages.py are all that runs beside the student's code;
- check.py is the hand-in check, which does the same on the student's machine.
"""
