"""Sphinx's settings for the manual, which ``make docs`` builds."""

import logging
import os
import sys
from pathlib import Path

from jupyter_client import AsyncKernelManager
from numpydoc.xref import DEFAULT_LINKS

import axelrod_ewa

sys.path.insert(0, str(Path(__file__).parent))

project = "axelrod_ewa"
release = axelrod_ewa.__version__
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.autosummary", "numpydoc", "site_pages"]
exclude_patterns = ["_build", "**/.ipynb_checkpoints"]

myst_heading_anchors = 3
smartquotes = False  # it would turn the two hyphens of an option into a dash

nb_execution_mode = "force"
nb_execution_in_temp = True
nb_execution_raise_on_error = True
nb_execution_timeout = 600
nb_output_stderr = "remove"  # progress bars, and notices of compiling
os.environ.pop("MPLBACKEND", None)  # the notebook's kernel then draws figures into the page
AsyncKernelManager.transport_encryption = "auto"  # as ipykernel advises; myst-nb has no setting
logging.getLogger("traitlets").setLevel(logging.WARNING)

autodoc_member_order = "bysource"
autodoc_typehints = "none"  # the docstrings give the types
autosummary_generate = False
numpydoc_show_class_members = False
# Our classes are links wherever they are given as types. Python's own types stay plain words.
numpydoc_xref_param_type = True
numpydoc_xref_ignore = "all"
numpydoc_xref_aliases = {word: word for word in DEFAULT_LINKS} | {
    name: f"axelrod_ewa.{name}" for name in axelrod_ewa.__all__ if name[0].isupper()
}
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"{project} {release}"
html_show_copyright = False
html_copy_source = False
html_static_path = ["manual.css"]
html_css_files = ["manual.css"]
