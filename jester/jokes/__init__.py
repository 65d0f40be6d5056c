"""The catalogue: jokes, topics, gauge sets, suggestions and reports."""
