"""The web application: pages for browsers, and the JSON API for programs."""

from pbp.web.app import create_app

__all__ = ["create_app"]
