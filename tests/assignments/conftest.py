from grading.running import forked_workers, schema_taken_on_trust  # noqa: F401
