"""A real server, with a side door for putting studies in and reading them back."""

import multiprocessing
import os
import secrets
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

import django


def _enter(env):
    os.environ.update(env, DJANGO_SETTINGS_MODULE="ordinate.settings")
    django.setup()


class Site:
    def __init__(self, server):
        self.server = server
        self._door = ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn"), _enter, (server.env,)
        )

    def close(self):
        self._door.shutdown()

    def call(self, function, *arguments):
        """Run a module-level function against the server's database."""
        return self._door.submit(function, *arguments).result()

    def add_study(self, data):
        from harness import backstage

        slug = f"study-{secrets.token_hex(4)}"
        self.call(backstage.add_study, data, slug)
        return LiveStudy(self, slug)


@dataclass
class LiveStudy:
    site: Site
    slug: str

    def _call(self, name, *arguments):
        # Not imported at the top: the side door loads this module before Django is set up.
        from harness import backstage

        return self.site.call(getattr(backstage, name), *arguments)

    @property
    def url(self):
        return f"{self.site.server.url}/studies/{self.slug}/"

    def annotator_link(self, key="A1"):
        return self.site.server.url + self._call("link", self.slug, key, "annotator")

    def judge_link(self, key="J1"):
        return self.site.server.url + self._call("link", self.slug, key, "judge")

    def open_link(self, exit_url):
        return self.site.server.url + self._call("open_link", self.slug, exit_url)

    def researcher_link(self):
        return self.site.server.url + self._call("researcher_link")

    def stored(self):
        """The whole study, as `studies.corpus` values."""
        return self._call("stored", self.slug)

    def drafts(self):
        return self._call("drafts", self.slug)

    def change_consent(self, text):
        self._call("change_consent", self.slug, text)

    def retitle_articles(self, title):
        self._call("retitle_articles", self.slug, title)
