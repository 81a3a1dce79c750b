from grading.running import forked_workers  # noqa: F401
