"""What runs in the sandbox: one process for the student's cells, and another for the checks.

`main` answers the runner, and `shell` runs a cell. `link` carries calls between the two processes,
and `values` their arguments. Nothing here imports the rest of the package.
"""

RELAY = b">"  # starts a line that the runner passes, unread, to the other process
MESSAGE_BYTES = 16 * 2**20  # the longest such line
