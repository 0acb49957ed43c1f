"""Starting runs, reading their results, and exporting them."""
