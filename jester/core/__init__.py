"""What every app stands on: the database, background jobs, limits, errors and charts."""
