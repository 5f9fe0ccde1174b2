from dataclasses import replace

import pytest
from click.testing import CliRunner

from pbp.cli import main
from tests.support.programs import environment


@pytest.fixture
def pbp(settings):
    def run(*words, stdin=None, **changed):
        env = environment(replace(settings, **changed))
        result = CliRunner().invoke(main, list(map(str, words)), stdin, env, catch_exceptions=False)
        return result.exit_code, result.output

    return run
