"""Modules in higher layers that register methods. The registry imports one only when it searches for that kind."""

from collections import defaultdict

METHOD_MODULES: defaultdict[str, list[str]] = defaultdict(list)  # by the kind of method
