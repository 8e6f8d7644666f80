"""What ingest.py and refresh.py call. Its three folders are its three jobs."""
