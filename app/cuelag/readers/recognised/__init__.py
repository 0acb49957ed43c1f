"""Files that are known by their content, whatever their format."""
