"""Reading what people bring: a file becomes a table, and one description says what is in it."""
