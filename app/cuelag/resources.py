"""Where the templates, static files and migrations are."""

from pathlib import Path


def resource(name: str) -> Path:
    """A folder that is inside the installed package, and at the top of a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parents[1] / name
