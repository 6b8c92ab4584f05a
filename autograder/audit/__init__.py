"""Measure a unit's tests against wrong and right answers."""
