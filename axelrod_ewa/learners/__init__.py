"""The package's own learning rules, each an ``Agent``."""
