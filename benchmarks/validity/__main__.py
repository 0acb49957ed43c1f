"""The validity tests, as Markdown tables. docs/validation.md describes them and their data."""

import argparse
from pathlib import Path

from benchmarks.validity import ablation, abroad, issues, legislators, seeds, speeches
from benchmarks.validity.study import Study

TESTS = {
    test.__name__: test
    for test in (
        *(legislators.a, legislators.a2, legislators.b, legislators.b2, legislators.power),
        *(speeches.c, speeches.d, speeches.e, speeches.f, speeches.g, abroad.h),
        *(seeds.i, seeds.j, issues.k, issues.issues, seeds.manifestos),
        *(abroad.own, abroad.irish, ablation.steps, ablation.corrections),
    )
}


def main():
    variants = list(legislators.VARIANTS)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The folder of corpora.")
    parser.add_argument("--only", nargs="+", choices=TESTS, default=list(TESTS))
    parser.add_argument("--variants", nargs="+", choices=variants, default=variants)
    parser.add_argument("--variant-speakers", type=int, default=100, help="Of test B's 400.")
    parser.add_argument("--baselines", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--lexicons", type=Path, help="A folder in which to keep what is learned.")
    parser.add_argument(
        "--development",
        type=int,
        choices=range(4),
        help="Test on a quarter of the training authors, and on the manifestos of 1997.",
    )
    parser.add_argument(
        "--shipped", action="store_true", help="Use the shipped lexicon for tests C to G, I and L."
    )
    given = parser.parse_args()
    study = Study(given.data, given.development, given.lexicons, given.shipped)
    for name in given.only:
        TESTS[name](study, given)


if __name__ == "__main__":
    main()
