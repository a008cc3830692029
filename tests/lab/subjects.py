"""Plays written out by the move."""

import numpy as np
import pandas as pd

from axelrod_ewa import read_plays


def pair_plays(*pairs):
    """Plays from each pair's two strings of moves."""
    rows = [
        (2 * number, 2 * number + 1, period, own, other)
        for number, pair in enumerate(pairs)
        for period, (own, other) in enumerate(zip(*pair, strict=True))
    ]
    columns = ["subject", "other_subject", "period", "action", "other_action"]
    return read_plays(pd.DataFrame(rows, columns=columns))


def about_subjects(folder, word, sizes):
    """The files with this word of their ids, or an array with an entry for each of so many."""

    def tells(file):
        if file.suffix != ".npz":
            return word.encode() in file.read_bytes()
        with np.load(file) as arrays:
            return any(word in str(each) or sizes & set(each.shape) for each in arrays.values())

    files = sorted(file for file in folder.rglob("*") if file.is_file())
    return [file.relative_to(folder).as_posix() for file in files if tells(file)]
