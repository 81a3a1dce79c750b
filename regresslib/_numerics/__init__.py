"""Numerical methods that give the same answers as the formulas, with more digits or more speed."""
