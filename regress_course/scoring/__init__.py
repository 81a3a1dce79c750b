"""Turning the checks' outcomes and the teacher's marks into each student's grade.

`autograde` scores the code, `marks_csv` reads the marks for written answers, and `combine` makes
`grades` of the two. `similarity` finds answers that match.
"""
