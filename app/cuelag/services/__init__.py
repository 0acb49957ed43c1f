"""One function for each thing that a user can do. Pages, routes and commands all call these."""
