"""Results as tables, files and sentences that can leave the server."""
