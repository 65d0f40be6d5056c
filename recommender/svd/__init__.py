"""The SVD family: one preparation, one truncated SVD and one update, put to several uses."""
