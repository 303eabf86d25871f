"""The book, its sheets and its slides as PDFs."""
