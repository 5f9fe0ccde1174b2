"""The narrator's round, for a browser without scripts. Its fields' names have keys in them."""

import re

from tests.support.site import forms_on

DO_IT = "Do it all"


def round_on(page):
    return next(form for form in forms_on(page) if form.fields.get("do") == "round")


def field(page, ending, place=0):
    """The name of a field of a step or a row, by its last part and its place among such."""
    names = re.findall(rf'name="([\w.]+\.{ending})"', page.text)
    return list(dict.fromkeys(names))[place]
