"""The doors for browsers and programs: pages and the JSON API."""

from pbp.web.app import create_app

__all__ = ["create_app"]
