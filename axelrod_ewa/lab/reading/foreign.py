"""Names for the files that cannot be read, so that a message can say what to do with one."""

import re
from pathlib import Path

from axelrod_ewa.checks import InputError

_EXPORT = "export its table as CSV"
_BY_CONTENT = {
    rb"\xd0\xcf\x11\xe0": "an Excel 97–2003 workbook or another old Office file; save it as xlsx",
    rb"PK\x03\x04.*opendocument": "an OpenDocument file; save it as xlsx or CSV",
    rb"PK\x03\x04.*(\[Content_Types\]|xl/|docProps/)": "an Office file; name a workbook .xlsx",
    rb"PK\x03\x04|7z\xbc\xaf|Rar!\x1a": "an archive; unpack it, and give the files in it",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ": "compressed; unpack it, or name it .RData or .rds if it is R's",
    rb"RD[XA]\d\n|X\n\0\0": "R's; name it .RData or .rds",
    rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01\0": "Stata's; name it .dta",
    rb"\$FL[23]": f"an SPSS file; {_EXPORT}",
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": f"a SAS file; {_EXPORT}",
    rb"MATLAB \d\.\d MAT": f"a MATLAB file; {_EXPORT}",
    rb"PAR1\x15": f"a Parquet file; {_EXPORT}",
    rb"ARROW1\0": f"a Feather file; {_EXPORT}",
    rb"\x89HDF": f"an HDF5 file; {_EXPORT}",
    rb"\x93NUMPY": f"a NumPy array; {_EXPORT}",
    rb"\x80[\x02-\x05]": f"a Python pickle; {_EXPORT}",
    rb"SQLite format 3": "an SQLite database; if it is oTree's, export the data from oTree",
    rb"%PDF-": "a PDF document, not a table",
    rb"\x89PNG|\xff\xd8\xff": "a picture, not a table",
    rb"version https://git-lfs": "a Git LFS pointer; fetch the data with 'git lfs pull'",
    rb"(/annex/objects/|\.\./.*\.git/annex/)": "a git-annex pointer; fetch the data first",
    rb"(?i)\s*<(!doctype html|html|table)": "a web page; download the raw file, or save it as CSV",
    rb"\s*<\?xml": f"XML; {_EXPORT}",
    rb'\s*(\[\s*)?\{\s*"|\s*\[\s*\[': f"JSON; {_EXPORT}",
}
_BY_SUFFIX = {
    ".ztt": "a z-Tree program",
    ".ztq": "a z-Tree questionnaire",
    ".sbj": "z-Tree's answers to a questionnaire",
    ".pay": "z-Tree's list of payments",
    ".gsf": "z-Tree's GameSafe",
}


def refuse_foreign(path: Path) -> None:
    """Raise if a file that was to be read as text is something else."""
    if kind := _BY_SUFFIX.get(path.suffix.lower()):
        raise InputError(f"{path} is {kind}; the plays are in the session's .xls file")
    with path.open("rb") as file:
        opening = file.read(512).removeprefix(b"\xef\xbb\xbf")
    for signature, kind in _BY_CONTENT.items():
        if re.match(signature, opening, re.DOTALL):
            raise InputError(f"{path} is {kind}")
