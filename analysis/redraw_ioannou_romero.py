"""Redraw the figures, claims and report of ``axelrod-ewa reproduce ioannou-romero`` from its data.

Usage: python analysis/redraw_ioannou_romero.py FOLDER [--plays FILE]
"""

import argparse

from axelrod_ewa.papers.ioannou_romero.data import read_people
from axelrod_ewa.papers.ioannou_romero.report import report_from

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", help="the command's --out")
parser.add_argument("--plays", help="the command's --plays, which its data leave out")
given = parser.parse_args()
report, _ = report_from(given.folder, read_people(given.plays) if given.plays else None)
print(report)
