"""A seeded writer of posts: honest ones with all that a table adds, and cheats."""

import re
from random import Random

import bbcode

from pbp.markup.paste import paste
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
ITALIAN_STORY = [
    "{name} cala l'ascia, e poi ancora.",
    '[b]"Tienila ferma!"[/b] La lampada vacilla... :)',
    "Capitolo {n}: La catena del pedaggio",
    "Turno {n}: andiamo a nord",
    "Scena {n}: Il porto di notte",
    "Round {n}: {name} ha tirato 2 frecce e ha estratto 1 pugnale.",
    "Giorno {n}: pioggia. In totale 3 carri persi.",
    "Chiamata {n}: non risponde nessuno.",
    "Tiro {n}: era quello della lanterna?",
    "Estrazione {n}: che disastro, è successo di tutto.",
    "Estrazione {n}: se {name} ha estratto {k} successi, va bene così.",
    "Sull'estrazione {n}: quella complicazione va sulla scena?",
    "OT: se avessi estratto {k} successi e {j} complicazioni, potrei ancora rischiare?",
    "OT: se {name} ha estratto {k} successi e {j} complicazioni, che si fa",
    "Speravo in {word} successi.",
    "{word} successi sarebbero stati comodi.",
    "Qui ci servono {k} successi e nessuna complicazione.",
    "La volta scorsa ho fatto {k} successi e {j} complicazioni.",
    "Ho fatto {k} successi e {j} complicazioni il turno scorso.",
    "Non ho mai fatto {word} successi.",
    "La festa è un successo, ma ha fatto 3 feriti.",
    "Spendo 1 successo sull'esito, e 1 complicazione va sulla scena.",
    "[s]Fugge.[/s] Resta dov'è.",
    "[size=85]OT: via fino a lunedì alle 10:30.[/size]",
    "[spoiler]La chiave ce l'ha {name}.[/spoiler]",
]
# What the writer's own sentences are in an Italian game.
IN_ITALIAN = {
    "two": "due",
    "three": "tre",
    "five": "cinque",
    'You wrote "{}" and I believe it.': 'Hai scritto "{}" e ti credo.',
    "{}, so the chain parts.": "{}, quindi la catena cede.",
    "{}, so the bell rings.": "{}, perciò suona la campana.",
    "I was hoping for five successes: [url={}]my draw[/url]": (
        "Speravo in cinque successi: [url={}]la mia estrazione[/url]"
    ),
    "I got {}": "Ho fatto {}",
    "I make it {}": "A me viene {}",
    "Spend {}: Bo spent draw 7, 9 on the outcome": (
        "Spesa {}: Bo ha speso l'estrazione 7, 9 sull'esito"
    ),
}
COLOURS = ["green", "#008000", "red", "#BF0000", "navy", "#FF8000", "purple", "yellow", "#4040FF"]
GROUNDS = ["white", "#FFF", "#ECF3F7", "#e1ebf2", "snow", "black", "#111111", "#222"]
_COUNT = re.compile(r"\d+ success\w*|totale? -?\d+")
_TAIL = re.compile(r" (?:and|e) \d+ (?:complica|stress)\w*|, totale? -?\d+")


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
        self.is_italian = opening.get("language") == "it"
        recorded = [ledger.recorded(entry.serial) for entry in ledger.latest_draws(1000)]
        fresh = [each for each in recorded if each.receipt.entry.takes_further is None]
        self.draws = [each.receipt for each in fresh if not each.follow_ups]
        self.risked = [
            (each.receipt, ledger.recorded(each.follow_ups[0].serial).receipt)
            for each in fresh
            if each.follow_ups
        ]

    def say(self, english, *values):
        return (IN_ITALIAN[english] if self.is_italian else english).format(*values)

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
        return self.random.choice(ITALIAN_STORY if self.is_italian else STORY).format(
            name=self.random.choice(list(self.ledger.names.values())),
            word=self.say(self.random.choice(["two", "three", "five"])),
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
                self.say('You wrote "{}" and I believe it.', start),
                self.say("{}, so the chain parts.", result.partition(": ")[2]),
                self.say("{}, so the bell rings.", result),
                self.say(
                    "I was hoping for five successes: [url={}]my draw[/url]",
                    f"{BASE}/r/{draw.entry.code}",
                ),
                f"Recap: {paste(draw, BASE, 'bbcode')}",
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
            post.replace(
                line, self.say("I got {}" if "succ" in better else "I make it {}", better)
            ),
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
            f"{good}\n"
            + self.say("Spend {}: Bo spent draw 7, 9 on the outcome", draw.entry.serial + 1),
            risked,
            f"{risked}\nIt parts[url={BASE}/r/{risk.entry.code}].[/url]",
            f"{risked}\n[quote]{paste(risk, BASE, 'bbcode')}[/quote]",
            f"{risked}\nRecap: {paste(risk, BASE, 'bbcode')}",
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
