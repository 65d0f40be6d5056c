"""Judging algorithms on ratings that they have not seen."""
