"""Writing the grades out, for the teacher and the students.

`pages` writes grades.csv and the teacher's pages, and `feedback` each student's. `changes` logs
scores that have changed, and `markdown` renders written answers and comments.
"""
