"""A store that machines share: its tables are in PostgreSQL, and its blobs in a bucket."""
