"""TeX → PDF → pixels, and comparing two renderings."""
