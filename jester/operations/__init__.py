"""Running the site: its processes, health, metrics and dashboard."""
