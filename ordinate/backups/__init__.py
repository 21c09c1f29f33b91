"""The whole installation in one file, which restores to either database and any later version."""
