"""The book as its sources state it: its pages, its results and its package."""
