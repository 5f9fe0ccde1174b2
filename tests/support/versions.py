"""Playing as another pbp would, or as a faulty one."""

from contextlib import contextmanager
from unittest.mock import patch

from pbp.service.play import sitting
from pbp.systems import rules_for
from pbp.table.lines import Scribe
from pbp.wording.rows import Line


@contextmanager
def under_rules(version):
    with patch.object(sitting, "rules_for", lambda name: rules_for(name, version)):
        yield


@contextmanager
def misworded():
    """Lines are well signed and chained, but no replay will give them."""
    say = Scribe.say
    with patch.object(Scribe, "say", lambda *given: Line(say(*given).text + ", surely")):
        yield
