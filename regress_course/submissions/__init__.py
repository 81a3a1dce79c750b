"""Reading what students hand in, and storing every version of it.

`archive` lists the files of a folder or zip, `platforms` reads their names, and `collect` picks
each student's `notebook` and `images`. The `store` saves their `versions`, with the `outcomes` of
running them. `old_formats` converts what earlier releases saved.
"""
