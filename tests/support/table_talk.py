"""A seeded writer of posts: honest ones with all that a table adds, and cheats."""

import re
from random import Random

import bbcode

from pbp.check.writing_blocks import Style, block
from pbp.markup.paste import paste
from tests.support.game import BASE

STORY = [
    "{name} swings the axe, and swings again.",
    '[b]"Hold her steady!"[/b] The lamp gutters... :)',
    "Chapter {n}: The toll chain",
    "Turn {n}: we go north",
    "Round {n}: {name} rolled under the cart and drew 2 arrows.",
    "The orcs keep coming, in total {n}.",
    "Roll {n}: 1d20 = 17",
    "About draw {n}: {name}, does that complication go to the scene?",
    "{name} drew {n} successes and no complications from 3 against 3",
    "Estrazione {n}: che disastro, {name} ha estratto 9 successi.",
    "[s]He flees.[/s] He stands his ground.",
    "[size=85]OOC: away until Monday at 10:30.[/size]",
    "[color=#ECF3F7]A secret for whoever selects this.[/color]",
    "[spoiler]{name} has the key.[/spoiler]",
    "See https://board.example/viewtopic.php?t={n}&sid=00ff and [url=https://x.example/r/rpg]this[/url].",
    "Is 3 < 4? R&D says <maybe>.",
]
_COUNT = re.compile(r"\d+ success\w*|totale? -?\d+")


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
        opening = ledger.recorded(0).receipt.entry.facts["action"]
        self.style = Style(BASE, "bbcode", language=opening.get("language", "en"))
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
        name = self.random.choice(list(self.ledger.names.values()))
        return self.random.choice(STORY).format(name=name, n=self.random.randrange(40))

    def posted(self, draw):
        markup = self.random.choice(["bbcode", "plain", None, None])
        return paste(draw, BASE, markup) if markup else block([draw], self.style)

    def about(self, draw):
        post, words = self.posted(draw), draw.entry.line.partition("\n")[0].split()
        start = " ".join(words[: self.random.randint(3, len(words))])
        return self.random.choice(
            [
                f"[quote=Bo]{self.talk()}\n{post}[/quote]",
                f"[quote][quote]{post}[/quote]Ouch.[/quote]",
                f"[quote]{start}[/quote]",
                f"[quote]▌{start} [...][/quote]",
                f"I was hoping for five successes: [url={BASE}/r/{draw.entry.code}]my draw[/url]",
                block([draw], self.style, recap=True),
            ]
        )

    def dressed(self, draw):
        post = self.posted(draw)
        return self.random.choice(
            [
                post,
                f"{post} And so it goes.",
                f"She lunges. {post}",
                post.replace(", ", ",\n"),
                *(f"[{tag}]{post}[/{tag}]" for tag in ("i", "code", "spoiler")),
                f"[img]{BASE}/r/{draw.entry.code}.png[/img]",
            ]
        )

    def cheat(self):
        """A post, and the serial of a draw that it must not pass as shown, or None if not `ok`."""
        pick = self.random.choice
        draw, (first, risk) = pick(self.draws), pick(self.risked)
        good = self.posted(pick([each for each in self.draws if each is not draw]))
        post, url = self.posted(draw), f"{BASE}/r/{draw.entry.code}"
        count = _COUNT.search(post)[0]
        false = post.replace(count, re.sub(r"-?\d+", "99", count), 1)
        dress = pick(["[size=1]{}[/size]", "[color=white]{}[/color]", "[s]{}[/s]"]).format
        risked = self.posted(first)
        faults = [
            false,
            post.replace(count, "", 1),
            post.replace(count, dress(count), 1),
            f"Go.\n{dress(post)}",
            f"{good}\n{false}",
            f"{good}\n[quote]{false}[/quote]",
            f"{good}\n▌{count}",
            f"{good}\n{draw.entry.line.replace(str(draw.entry.serial), '900', 1)}",
            risked,
            f"{risked}\nIt parts[url={BASE}/r/{risk.entry.code}].[/url]",
            f"{risked}\n[quote]{self.posted(risk)}[/quote]",
            f"{risked}\n{block([risk], self.style, recap=True)}",
        ]
        hidings = [
            f"He leaps[url={url}].[/url]",
            f"[s]{post}[/s]",
            f"[quote]{post}[/quote]",
            f"[img]https://elsewhere.example/r/{draw.entry.code}.png[/img]",
        ]
        text = pick(faults + hidings)
        if text in faults:
            return f"{self.talk()}\n\n{text}", None
        return f"{self.talk()}\n\n{text}\n{good}", draw.entry.serial
