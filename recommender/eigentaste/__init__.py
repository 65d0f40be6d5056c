"""Eigentaste: raters on a plane, the plane cut into cells, and a lookup table for each cell."""
