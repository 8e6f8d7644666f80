"""Loads the files into the schema raw. It checks rows and columns, and dbt checks the values."""
