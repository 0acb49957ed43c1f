"""Draws for R's posterior package and for ArviZ. Groups differ in length, so each has its files."""

import io
import re
from collections.abc import Iterable, Iterator

import numpy as np
from scipy.io import netcdf_file

from cuelag.arrays import Floats
from cuelag.exports.files import ZipEntry, csv_file, zip_file
from cuelag.exports.tables import ExportTable, with_columns
from cuelag.results import GroupedRun, GroupResult

_GUIDE = b"""groups.csv gives each group's number, and says whether it converged.

raw/       The sampler's own draws, given one lexicon. Judge R-hat and ESS on these alone.
           R:     posterior::as_draws_df(read.csv("raw/1.csv", check.names = FALSE))
           ArviZ: arviz.rhat(xarray.open_dataset("raw/1.nc"))
reported/  With the lexicon's error and the variation between speeches. The intervals are their
           2.5% and 97.5% quantiles. For a contrast, subtract two groups' row by row.
resampled/ The draws for contrasts: the same as reported/, unless version 0.1 made the run.

own_X is the share of the ideology X alone, and subtree_X is with all below it.
"""


def draws_file(run: GroupedRun, groups: Iterable[GroupResult]) -> Iterator[bytes]:
    """A zip of the draws. `groups` are the run's, with their draws."""

    def members() -> Iterator[ZipEntry]:
        yield "README.txt", [_GUIDE]
        rows = [
            [*g.key.values(), at, g.cue_count, g.converged] for at, g in enumerate(run.groups, 1)
        ]
        yield (
            "groups.csv",
            csv_file(
                ExportTable(with_columns(run.settings.by, ["number", "cues", "converged"]), rows)
            ),
        )
        for number, group in enumerate(groups, 1):
            if group.estimated:
                raw = _variables(run, group.draws["raw"])
                yield f"raw/{number}.nc", [_netcdf(raw)]
                yield f"raw/{number}.csv", _csv(raw)
                for kind in ("reported", "resampled"):
                    shares = _variables(run, group.draws.get(kind, group.draws["reported"])[None])
                    position = {"position": group.draws["position"][None]} if group.position else {}
                    yield f"{kind}/{number}.csv", _csv(shares | position)

    return zip_file(members())


def _variables(run: GroupedRun, shares: Floats) -> dict[str, Floats]:
    """From (chains, draws, states) to a (chains, draws) array for each share."""
    scopes = {"own": shares, "subtree": shares @ run.states.subtrees.T.astype(np.float32)}
    return {
        f"{scope}_{name}": values[..., node]
        for scope, values in scopes.items()
        for node, name in enumerate(run.states.names)
        if node or (scope == "own" and values[..., 0].any())
    }


def _csv(variables: dict[str, Floats]) -> Iterator[bytes]:
    values = np.stack(list(variables.values()), axis=-1)
    chain, iteration = np.indices(values.shape[:2]).reshape(2, -1) + 1
    yield from csv_file(ExportTable([".chain", ".iteration", ".draw", *variables], []), False)
    numbers = [chain, iteration, np.arange(len(chain)) + 1, values.reshape(len(chain), -1)]
    np.savetxt(lines := io.BytesIO(), np.column_stack(numbers), "%.9g", ",", "\r\n")
    yield lines.getvalue()


def _netcdf(variables: dict[str, Floats]) -> bytes:
    with netcdf_file(stream := io.BytesIO(), "w") as file:
        for axis, size in zip(("chain", "draw"), next(iter(variables.values())).shape, strict=True):
            file.createDimension(axis, size)
            file.createVariable(axis, "i", (axis,))[:] = np.arange(size)
        for name, values in variables.items():
            # The format's names are ASCII.
            plain = re.sub(r"[^A-Za-z0-9_-]", lambda found: f"u{ord(found[0]):04x}", name)
            file.createVariable(plain, "f", ("chain", "draw"))[:] = values
        file.flush()
        return stream.getvalue()
