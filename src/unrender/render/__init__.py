"""LaTeX → pixels, by TeX, Chromium, LibreOffice or matplotlib."""
