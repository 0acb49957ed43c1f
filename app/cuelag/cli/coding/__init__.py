"""`cuelag coding`: samples, coders, labels and their results."""

from cuelag.cli.arguments import Commands
from cuelag.cli.coding import coders, results, samples


def declare(commands: Commands) -> None:
    """Add these commands."""
    parser = commands.add_parser("coding", help="Have passages or lists of cues labelled blind.")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    for module in (samples, coders, results):
        module.declare(actions)
