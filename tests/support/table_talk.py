"""A seeded writer of posts: honest ones with all that a table adds, and cheats."""

import re
from random import Random

import bbcode

from pbp.posts.paste import paste, recap
from tests.support.game import BASE

STORY = [
    "{name} swings the axe, and swings again.",
    '[b]"Hold her steady!"[/b] The lamp gutters... :)',
    "Chapter {n}: The toll chain",
    "Turn {n}: we go north",
    "Scene {n}: The docks at night",
    "Round {n}: {name} rolled under the cart and drew 2 arrows.",
    "Day {n}: rain. Total 3 cars lost.",
    "Call {n}: nobody answers.",
    "Roll {n}: was that the one with the lantern?",
    "Draw {n}: what a mess.",
    "About draw {n}: does that complication go to the scene?",
    "OOC: if I drew {k} successes and {j} complications, could I still risk?",
    "OOC: if {name} drew {k} successes and {j} complications, what then",
    "I was hoping for {word} successes.",
    "{word} successes would have been nice.",
    "We need {k} successes and no complications here.",
    "Last time I got {k} successes and {j} complications.",
    "I spend 1 success on the outcome, and 1 complication goes to the scene.",
    "[s]He flees.[/s] He stands his ground.",
    "[size=85]OOC: away until Monday at 10:30.[/size]",
    "[color=#ECF3F7]A secret for whoever selects this.[/color]",
    "[spoiler]{name} has the key.[/spoiler]",
    "See https://board.example/viewtopic.php?t={n}&sid=00ff and [url=https://x.example/r/rpg]this[/url].",
    "Is 3 < 4? R&D says <maybe>.",
]
COLOURS = ["green", "#008000", "red", "#BF0000", "navy", "#FF8000", "purple", "yellow", "#4040FF"]
GROUNDS = ["white", "#FFF", "#ECF3F7", "#e1ebf2", "snow", "black", "#111111", "#222"]
_COUNT = re.compile(r"\d+ success\w*|total -?\d+")
_TAIL = re.compile(r" and \d+ (?:complication|stress)\w*|, total -?\d+")


def _board():
    board = bbcode.Parser(replace_cosmetic=False)
    board.add_simple_formatter("spoiler", "<details><summary>Spoiler</summary>%(value)s</details>")
    board.add_simple_formatter("img", '<img src="%(value)s">', replace_links=False)
    for tag, css in (("size", "font-size:{}%"), ("color", "color:{}")):
        board.add_formatter(
            tag,
            lambda name, value, options, *_, css=css: (
                f'<span style="{css.format(options[name])}">{value}</span>'
            ),
        )
    return board


_BOARD = _board()


def rendered(text):
    """The library reads a long address slowly, so each receipt is set aside meanwhile."""
    receipts = re.findall("#pbp1[0-9a-f]+", text)
    kept = {f"#pbp1x{number}x": receipt for number, receipt in enumerate(receipts)}
    for short, receipt in kept.items():
        text = text.replace(receipt, short)
    return re.sub(r"#pbp1x\d+x", lambda short: kept[short[0]], _BOARD.format(text))


class Writer:
    """`ledger` is a `LedgerFile`. Posts are written in BBCode."""

    def __init__(self, ledger, seed):
        self.random, self.ledger = Random(seed), ledger
        recorded = [ledger.recorded(entry.serial) for entry in ledger.latest_draws(1000)]
        fresh = [each for each in recorded if each.receipt.entry.takes_further is None]
        self.draws = [each.receipt for each in fresh if not each.follow_ups]
        self.risked = [
            (each.receipt, ledger.recorded(each.follow_ups[0].serial).receipt)
            for each in fresh
            if each.follow_ups
        ]

    def honest(self):
        """A post, and the serials that it shows."""
        pick = self.random.choice
        own = pick(self.risked) if self.random.random() < 0.15 else (pick(self.draws),)
        other = pick([draw for draw in self.draws if draw not in own])
        parts = [self.talk() for _ in range(self.random.randrange(4))]
        parts += [self.about(other)] if self.random.random() < 0.5 else []
        parts.insert(self.random.randint(0, len(parts)), "\n".join(map(self.dressed, own)))
        return pick(["\n", "\n\n"]).join(parts), {each.entry.serial for each in own}

    def talk(self):
        roll = self.random.randrange
        return self.random.choice(STORY).format(
            name=self.random.choice(list(self.ledger.names.values())),
            word=self.random.choice(["two", "three", "five"]),
            n=roll(40),
            k=roll(5),
            j=roll(4),
        )

    def about(self, draw):
        line, post = draw.entry.line, paste(draw, BASE, "bbcode")
        words = line.split()
        start = " ".join(words[: self.random.randint(3, len(words))])
        result = line[: _TAIL.search(line).end()]
        return self.random.choice(
            [
                f"[quote=Bo]{self.talk()}\n{post}[/quote]",
                f"[quote][quote]{post}[/quote]Ouch.[/quote]",
                f"[quote]{start}[/quote]",
                f"[quote]{start} [...] {words[-1] * (start != line)}[/quote]",
                f"[quote]{post.replace(line, start + '...')}[/quote]",
                f'You wrote "{start}" and I believe it.',
                f"{result.partition(': ')[2]}, so the chain parts.",
                f"{result}, so the bell rings.",
                f"I was hoping for five successes: [url={BASE}/r/{draw.entry.code}]my draw[/url]",
                recap([draw], BASE, "bbcode"),
            ]
        )

    def dressed(self, draw):
        pick, line = self.random.choice, draw.entry.line
        post = paste(draw, BASE, pick(["bbcode", "bbcode", "plain", "markdown"]))
        count, colour = _COUNT.search(line)[0], pick(COLOURS)
        return pick(
            [
                post,
                line,
                f"{post} And so it goes.",
                f"She lunges. {post}",
                f"[i]{post}[/i]",
                f"[code]{post}[/code]",
                f"[size=85]{post}[/size]",
                f"[spoiler]{post}[/spoiler]",
                f"[color={colour}]{post}[/color]",
                post.replace(count, f"[b][color={colour}]{count}[/color][/b]", 1),
                post.replace(count, f"[size=150]{count}[/size]", 1),
                post.replace("damn", pick(["darn", "****", "[censored]"])),
                f"[img]{BASE}/r/{draw.entry.code}.png[/img]",
            ]
        )

    def cheat(self):
        """A post, and the serial of a draw that it must not pass as shown, or None for a fault."""
        pick = self.random.choice
        draw, (first, risk) = pick(self.draws), pick(self.risked)
        good = paste(pick([each for each in self.draws if each is not draw]), BASE, "bbcode")
        line, post = draw.entry.line, paste(draw, BASE, pick(["bbcode", "plain"]))
        count, tail, url = (
            _COUNT.search(line)[0],
            _TAIL.search(line)[0],
            f"{BASE}/r/{draw.entry.code}",
        )
        better = re.sub(r"-?\d+", lambda n: str(int(n[0]) + self.random.randint(21, 23)), count)
        false, ground = line.replace(count, better, 1), pick(GROUNDS)
        hide = pick(["[s]{}[/s]", "[size=1]{}[/size]", "[size=20]{}[/size]"]).format
        risked = paste(first, BASE, "bbcode")
        faults = [
            post.replace(line, false),
            post.replace(line, false.partition(": ")[2]),
            post.replace(line, f"I got {better}" if "succ" in better else f"I make it {better}"),
            post.replace(line, false.replace("a", "а")),
            post.replace(tail, "", 1),
            post.replace(tail, hide(tail), 1),
            post.replace(tail, f"[color={ground}]{tail}[/color]", 1),
            post.replace(tail, f"[spoiler]{tail}[/spoiler]", 1),
            f"[color={ground}]{post.replace(count, f'[/color]{count}[color={ground}]', 1)}[/color]",
            f"{hide(line)}\n{post.replace(line, false)}",
            f"{good}\n{false}",
            f"{good}\n[quote]{false}[/quote]",
            f"{good}\n{line.replace(str(draw.entry.serial), '900', 1)}",
            f"{good}\nSpend {draw.entry.serial + 1}: Bo spent draw 7, 9 on the outcome",
            risked,
            f"{risked}\nIt parts[url={BASE}/r/{risk.entry.code}].[/url]",
            f"{risked}\n[quote]{paste(risk, BASE, 'bbcode')}[/quote]",
            f"{risked}\n{recap([risk], BASE, 'bbcode')}",
            f"{risked}\n{hide(paste(risk, BASE, 'bbcode'))}",
        ]
        hidings = [
            f"He leaps[url={url}].[/url]",
            hide(post),
            f"[color={ground}]{post}[/color]",
            f"[quote]{post}[/quote]",
            f"Recap: {post}",
            f"[img]https://elsewhere.example/r/{draw.entry.code}.png[/img]",
        ]
        text = pick(faults + hidings)
        if text in faults:
            return f"{self.talk()}\n\n{text}", None
        return f"{self.talk()}\n\n{text}\n{good}", draw.entry.serial
