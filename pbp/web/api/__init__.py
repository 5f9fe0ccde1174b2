"""The JSON API, and its OpenAPI document."""

from pbp.web.api import forum_routes, routes
from pbp.web.api.requests import routes as blueprint

__all__ = ["blueprint", "forum_routes", "routes"]
