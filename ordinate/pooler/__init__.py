"""The database backend for PostgreSQL behind a pooler in transaction mode."""
