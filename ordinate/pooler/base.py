"""Django looks for a backend's `DatabaseWrapper` in a module of this name."""

from typing import Any

from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def chunked_cursor(self) -> Any:
        """A cursor on the server lasts only as long as the pooler lends its connection.

        DISABLE_SERVER_SIDE_CURSORS would also have a backup hold each table in memory.
        """
        return self.cursor() if self.get_autocommit() else super().chunked_cursor()
