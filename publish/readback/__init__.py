"""The resolved pages of the site as blocks, for the other outputs."""
