"""Comparing algorithms on the site's ratings, or on files."""
