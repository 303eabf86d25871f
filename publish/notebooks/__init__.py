"""The pages as Jupyter notebooks."""
