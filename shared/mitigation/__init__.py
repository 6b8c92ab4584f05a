"""Provided parts of the mitigation methods. The graded parts are not here."""
