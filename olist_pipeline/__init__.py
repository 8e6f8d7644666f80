"""The code behind ingest.py and refresh.py: reading files, building with dbt, and publishing."""
