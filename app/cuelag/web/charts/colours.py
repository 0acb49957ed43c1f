"""One colour for each ideology, everywhere."""

import colorsys

from cuelag.tree import Tree

# Okabe and Ito's palette, which colour-blind readers can tell apart. No hue implies a side.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8a900", "#6b5b95")
_ROOT, _CENTER = "#c4c4c4", "#8c8496"


def _channels(colour: str) -> list[float]:
    return [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]


def _shade(colour: str, amount: float) -> str:
    """Lighter for an `amount` above 0, and darker below, with a slight turn of the hue."""
    hue, light, saturation = colorsys.rgb_to_hls(*_channels(colour))
    light += amount * (0.8 - light if amount > 0 else light - 0.15)
    channels = colorsys.hls_to_rgb(
        (hue + (0.045 if amount > 0 else 0.075) * amount) % 1, light, saturation
    )
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def colours_of(tree: Tree) -> dict[str, str]:
    """The tree's own colours. Other branches get the palette's, and children shades of it."""
    given, branches = dict(tree.colours), _branch_colours(tree)
    colours = {tree.names[0]: given.get(tree.names[0], _ROOT)}
    for node, (name, parent) in list(enumerate(zip(tree.names, tree.parents, strict=True)))[1:]:
        siblings = tree.children(parent)
        rank = siblings.index(node)
        if parent == 0:
            fallback = branches[name]
        else:
            # The shades darken away from the middle, so the last pole's run the other way.
            if tree.poles and tree.path(node)[0] == tree.poles[1]:
                rank = len(siblings) - 1 - rank
            darker = len(siblings) // 2
            step = rank - darker + (rank >= darker)
            fallback = _shade(colours[tree.names[parent]], 0.8 * step / (len(siblings) - darker))
        colours[name] = given.get(name, fallback)
    return colours


def translucent(colour: str, opacity: float) -> str:
    """A colour that lets the page show through."""
    return "rgba({},{},{},{})".format(*(round(255 * c) for c in _channels(colour)), opacity)


def _branch_colours(tree: Tree) -> dict[str, str]:
    """The palette's, in order. The poles `left` and `right` get its first two wherever they are."""
    names = [tree.names[top] for top in tree.branches]
    fixed = {}
    if {"left", "right"} <= set(names):
        fixed = {name: _CENTER for name in ("centre", "center") if name in names}
        names = ["left", "right", *(n for n in names if n not in ("left", "right", *fixed))]
    count = len(PALETTE)
    return fixed | {n: _shade(PALETTE[at % count], at // count / 8) for at, n in enumerate(names)}


def ink_on(colour: str) -> str:
    """Black or white, whichever is easier to read on a colour."""
    red, green, blue = (channel**2.2 for channel in _channels(colour))
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 else "#ffffff"
