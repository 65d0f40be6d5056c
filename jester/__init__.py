"""A site that learns a visitor's sense of humour."""
