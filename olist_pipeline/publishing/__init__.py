"""A draft beside the warehouse, which replaces it whole or not at all."""
