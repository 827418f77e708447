"""The data directory and all that is stored in it: the schema, all SQL, packs and settings."""
