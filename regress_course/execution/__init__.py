"""Running a student's cells and the teacher's checks, in sandboxes and within limits.

`alignment` finds the student's cells, and `merge` puts them among the teacher's as `steps`. The
`runner` sends each step to a `process` that runs `worker` in a `sandbox`, where a library function
may be `withheld`. `batch` runs the class, after a `trial` of the solution.

A sandbox imports this file on its way to `worker`, so it must import nothing.
"""
