"""How a figure is shown: as SVG in HTML, by matplotlib, or in ipywidgets."""
