"""A Sphinx extension for what the site has and plain Markdown lacks.

It writes a page for each public name, links those names wherever a page mentions them, and takes
the navigation from the tables of ``reference/api.md`` and the ``index.md`` pages. So no list is
kept twice.
"""

import inspect
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from docutils import nodes
from sphinx.addnodes import download_reference, pending_xref
from sphinx.application import Sphinx

import axelrod_ewa as ewa
from axelrod_ewa.runs.importing import quick_axelrod_import

with quick_axelrod_import():
    import axelrod as axl

GROUP_TABLE = re.compile(r"^\| Group \| Names \|\n(?:\|.*\n)+", re.M)


def groups(app: Sphinx) -> dict[str, list[str]]:
    """The public names under each heading."""
    page = Path(app.srcdir, "reference", "api.md").read_text("utf-8")
    rows = re.findall(r"^\| (.+) \| (`.+`) \|$", page, re.M)
    return {heading: re.findall(r"`(\w+)`", names) for heading, names in rows}


def page_of_group(heading: str) -> str:
    return f"{heading.lower().replace(' ', '-')}-group"


def page_of(name: str) -> str:
    """Some file systems ignore case, and ``Fit`` and ``fit`` are both public."""
    return f"{name}-class" if inspect.isclass(getattr(ewa, name)) else name


def own_members(kind: type) -> list[str]:
    """Its documented methods and properties, without those of Axelrod's or of a public base."""
    return [
        name
        for base in kind.__mro__
        if base is kind or (base.__module__.startswith("axelrod_ewa") and not is_public(base))
        for name, member in vars(base).items()
        if not name.startswith("_")
        and (inspect.isroutine(member) or isinstance(member, property))
        and member.__doc__
        and not (issubclass(kind, axl.Player) and hasattr(axl.Player, name))
    ]


def is_public(kind: type) -> bool:
    return kind.__name__ in ewa.__all__ and getattr(ewa, kind.__name__) is kind


def documentation_of(name: str) -> str:
    if not inspect.isclass(kind := getattr(ewa, name)):
        return f".. autofunction:: axelrod_ewa.{name}\n"
    text = f".. autoclass:: axelrod_ewa.{name}\n"
    if members := dict.fromkeys(own_members(kind)):
        text += f"   :members: {', '.join(members)}\n"
    if bases := [f"``{base.__name__}``" for base in kind.__mro__[1:] if is_public(base)]:
        text += f"\nIt also has the methods and attributes of {' and '.join(bases)}.\n"
    return text


def summary_table(names: Iterable[str]) -> list[str]:
    rows = [f"   ~axelrod_ewa.{name}" for name in names]
    return ["```{eval-rst}", ".. autosummary::", "   :signatures: none", "", *rows, "```"]


def hidden_toctree(pages: Iterable[str]) -> list[str]:
    return ["", "```{toctree}", ":hidden:", "", *pages, "```"]


def write_reference(app: Sphinx) -> None:
    """A page for each name, under a page for each group, which the sidebar then shows."""
    folder = Path(app.srcdir, "reference", "api")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name in ewa.__all__:
        page = f"{name}\n{'=' * len(name)}\n\n{documentation_of(name)}"
        (folder / f"{page_of(name)}.rst").write_text(page, "utf-8")
    for heading, names in groups(app).items():
        lines = [f"# {heading}", *summary_table(names), *hidden_toctree(map(page_of, names))]
        (folder / f"{page_of_group(heading)}.md").write_text("\n".join(lines), "utf-8")


def add_lists(app: Sphinx, docname: str, source: list[str]) -> None:
    """Summarise the public names by group, and give each part the pages that its index lists."""
    if re.fullmatch(r"[^/]+/index", docname):
        pages = re.findall(r"^\| \[.*?\]\(([\w-]+)\.md\)", source[0], re.M)
        source[0] += "\n".join(hidden_toctree(pages))
    elif docname == "reference/api":
        lines = hidden_toctree(f"api/{page_of_group(heading)}" for heading in groups(app))
        for heading, names in groups(app).items():
            lines += ["", f"## {heading}", *summary_table(names)]
        source[0] = GROUP_TABLE.sub("", source[0]) + "\n".join(lines)


def shorten_signature(
    app: Sphinx, what: str, name: str, value: object, options: object, signature: str, returns: str
) -> tuple[str, str] | None:
    """Users never call a result's constructor, and a default set of machines is long."""
    if what == "class" and "Parameters\n" not in (inspect.getdoc(value) or ""):
        return "", returns
    shorter, changes = re.subn(r"\(<Machine .*?>\)", "...", signature or "")
    return (shorter, returns) if changes else None


def documented(name: str, member: str | None) -> str:
    """The member, under the class whose page has it. Anything else is on the name's own page."""
    kind = getattr(ewa, name, None)
    bases = filter(is_public, kind.__mro__) if inspect.isclass(kind) else []
    owners = [base for base in bases if member in own_members(base)]
    return f"{owners[0].__name__}.{member}" if owners else name


def link_public_names(app: Sphinx, doctree: nodes.document) -> None:
    """Link ``ewa.simulate`` and ``Machine.moore``. An unknown ``ewa.name`` is a warning."""
    for literal in list(doctree.findall(nodes.literal)):
        found = re.fullmatch(r"(ewa\.)?([A-Za-z]\w*)(?:\.(\w+))?([.(].*)?", literal.astext())
        if not found or not isinstance(literal.parent, nodes.paragraph):
            continue
        prefix, name, member, _ = found.groups()
        # A bare word such as "rank" or "fit" is as likely to be a column or a command.
        if prefix or (name in ewa.__all__ and not re.fullmatch("[a-z]+", name)):
            target = f"axelrod_ewa.{documented(name, member)}"
            link = pending_xref(refdomain="py", reftype="obj", reftarget=target, refwarn=True)
            literal.replace_self(link)
            link += literal


def offer_notebook(app: Sphinx, doctree: nodes.document) -> None:
    """Put a link to a notebook's own file under its title."""
    file = app.env.doc2path(app.env.docname)
    if file.suffix == ".ipynb":
        link = download_reference(reftarget=file.name, refdoc=app.env.docname)
        link += nodes.inline(text="Download this notebook")
        doctree.next_node(nodes.section).insert(1, nodes.paragraph("", "", link))


def link_figures(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """A click on a figure opens it at its full size."""
    for image in list(doctree.findall(nodes.image)):
        if image["uri"].startswith("figures/"):
            file = f"_images/{app.env.images[image['uri']][1]}"
            link = nodes.reference(refuri="../" * docname.count("/") + file)
            image.replace_self(link)
            link += image


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", write_reference)
    app.connect("source-read", add_lists)
    app.connect("autodoc-process-signature", shorten_signature, priority=400)
    app.connect("doctree-read", link_public_names)
    app.connect("doctree-read", offer_notebook, priority=400)  # before Sphinx collects downloads
    app.connect("doctree-resolved", link_figures)
