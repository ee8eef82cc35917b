"""An app for PyInstaller to freeze, with no flag to help it find gdref's modules."""

import selfcheck

import gdref

selfcheck.run(gdref.__name__)
