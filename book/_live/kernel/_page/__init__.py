"""The Python side of the book's page: it runs cells, and says what each reads and writes."""
