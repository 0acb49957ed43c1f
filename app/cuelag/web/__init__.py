"""The web server: pages, charts and the JSON API."""
