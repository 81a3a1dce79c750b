"""Combining grading folders into the term's marks, in the file that a platform imports.

`folders` reads the scores and `rosters` the class. `matching` says whose each score is, `term`
applies `overrides`, penalties and weights, and `results` writes the file and the page.
"""
