"""In place of Pyodide's installer, which imports every archive format. Nothing is installed."""

import site
from collections import UserString

# Pyodide calls their __str__ from JavaScript, which a plain string would not survive.
SITE_PACKAGES = UserString(site.getsitepackages()[0])
DSO_DIR = UserString("/usr/lib")


def init_loaded_packages() -> None:
    pass
