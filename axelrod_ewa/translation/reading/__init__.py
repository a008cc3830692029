"""The translator, which evaluates Python as far as it can and writes instructions for the rest.

Its functions take the ``Translation`` under way as ``t``. Like the grammar, they call each other in
circles, so they import each other's modules rather than names.
"""
