"""Telling a login wall or a captcha from any other page that has no posts."""

from collections.abc import Sequence
from typing import Literal

from selectolax.lexbor import LexborNode

from pbp.engines.engine import Engine
from pbp.engines.post_bodies import drop, inside

_CHALLENGE = (
    "#challenge-form, #challenge-running, #challenge-error-text, #cf-challenge-running,"
    " .cf-browser-verification, #cf-error-details, script#anubis_challenge"
)
_CAPTCHA = (
    ".cf-turnstile, .g-recaptcha, .h-captcha, input[name*=captcha], iframe[src*=captcha],"
    " script[src*='/challenge-platform/'][src*='/orchestrate/']"
)
_BOARDS_OWN = "input:is([name=imagestring], [name=confirm_code], [name=qa_answer], [name*='_vv['])"
_ON_EVERY_PAGE = "header, nav, footer, aside, #header, #upper_section, .modal, [hidden]"
_HIDDEN_FORM = "form:is([style*='display:none'], [style*='display: none'])"
_FURNITURE = "head, script, style, noscript, form, a, h1, h2"
# A page that says more than this beside its forms and menus has something else to show.
_FEW_WORDS = 40


def has_captcha(root: LexborNode) -> bool:
    """Whether a page with a form to send asks for proof that a person sends it."""
    return root.css_first(f"{_CHALLENGE}, {_CAPTCHA}, {_BOARDS_OWN}") is not None


def obstacle_in(root: LexborNode, engines: Sequence[Engine]) -> Literal["", "login", "captcha"]:
    """Say whether a page with no posts is a login wall or a captcha. This alters the tree."""
    # Every wall is a whole page, and a post's body has no title.
    if not root.css_first("head > title"):
        return ""
    if any(inside(root, engine.login.html) for engine in engines):
        return "login"
    if inside(root, _CHALLENGE):
        return "captcha"
    drop(root, f"{_ON_EVERY_PAGE}, {_HIDDEN_FORM}")
    password, captcha = inside(root, "input[type=password]"), inside(root, _CAPTCHA)
    if not (password or captcha) or root.css_first("article, blockquote, a[href*='/r/']"):
        return ""
    drop(root, _FURNITURE)
    if len(root.text(separator=" ").split()) > _FEW_WORDS:
        return ""
    return "login" if password else "captcha"
