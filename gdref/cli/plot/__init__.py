"""Draw a fit and its descent, as SVG."""
