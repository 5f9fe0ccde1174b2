"""Every figure of docs/performance.md. Name some benchmarks to run only those."""

import sys
import tempfile
from pathlib import Path

from tests.benchmarks import checking, fights, forum, growth, mail, neighbours, release, serving

BENCHMARKS = [
    *(release.on_sqlite, release.on_postgres, release.start_up, neighbours.neighbours),
    *(serving.draws, serving.memory, growth.long_thread, growth.many_threads),
    fights.big_fight,
    *(checking.verify, checking.pastes, checking.floods, checking.audit, checking.pool_odds),
    *(mail.idle_pass, mail.sending),
    *(forum.idle_topics, forum.forum_page, forum.requests),
    *(forum.unchanged_topic, forum.bad_neighbours),
]

for benchmark in BENCHMARKS:
    if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
        with tempfile.TemporaryDirectory(prefix="pbp-benchmark-") as folder:
            for figure in benchmark(Path(folder)):
                print(f"{benchmark.__name__:<13}{figure}", flush=True)
