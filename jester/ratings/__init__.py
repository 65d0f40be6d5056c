"""Raters, their ratings and their accounts."""
