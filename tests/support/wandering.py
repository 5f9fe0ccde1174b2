"""Random play through the pages, by people who press whatever they are offered."""

from random import Random

from werkzeug.datastructures import MultiDict

from pbp.service.play.request_envelope import Envelope
from pbp.table import Refusal
from pbp.table.rehearsal import Highest
from pbp.web import create_app
from pbp.web.forms.fields import request_from
from tests.support.busy import narrators_paths
from tests.support.site import Browserless, error_on, forms_on

WORDS = ("Hunted", "Lamp", "Limp", "Escape", "Sphinx", "Hound", "Ada", "Quick", "Old burn")
TYPED = {"dice": ("d20", "2d6+1"), "until": ("2031-07-16",), "link": ("",), "name": WORDS}
TYPED |= {"lines": ("HP 9/9, AC 12, Axe d20+4, d6", "Dex +2"), "by": ("-3", "+2"), "die": ("2d6",)}
# The service makes these moves in steps of its own, so the rules alone cannot try them.
NOT_THE_RULES = ("hide", "show", "recipe")
TRIES = 200


class Wanderer:
    def __init__(self, game, seed):
        self.game, self.random = game, Random(seed)
        app = create_app(game.host)
        self.sites = [Browserless(game.host, app) for _ in game.tokens]
        for seat, site in enumerate(self.sites):
            site.enter(game, seat)

    def pages(self):
        """Every seat's own pages, and a sheet that only the narrator has."""
        with self.game.view() as view:
            characters = list(view.rules.game.characters(view.table))
        paths = [(seat, "") for seat in range(len(self.sites))]
        paths += [(0, path) for path in narrators_paths(self.game)]
        paths += [(who, f"/sheet/{who}") for who in characters if who < len(self.sites)]
        paths += [(0, f"/sheet/{self.random.choice(characters)}")] if characters else []
        for seat, path in paths:
            page = self.sites[seat].get(f"/t/{self.game.id}{path}")
            assert page.status_code == 200, (seat, path)
            yield seat, page

    def offers(self):
        """For each button that makes a move, a way to fill in its form that the rules take."""
        found = []
        for seat, page in self.pages():
            with self.game.view(seat) as view:
                for form in forms_on(page):
                    if any(name.endswith("._do") for name in form.fields):
                        # A round is sent as it is offered, with what is ticked at first.
                        found.append((seat, page, form.fields))
                    if form.fields.get("action", "hide") in NOT_THE_RULES or "import" in form.typed:
                        continue
                    if form.fields.get("do") == "noted":
                        continue  # Its note is no part of its move, and may be all that changes.
                    for words, pressed in form.buttons.items():
                        if "preview" not in pressed and pressed.get("action") not in NOT_THE_RULES:
                            place = f"{words} on {page.request.path} of seat {seat}"
                            found.append((seat, page, self._taken(view, form, pressed, place)))
        return found

    def _taken(self, view, form, pressed, place):
        causes = set()
        for attempt in range(TRIES if form.typed or form.ticks or form.options else 1):
            fields = self._filled(form, changes=(2, 0, 1, 4, 1, 3)[attempt % 6])
            for name, value in pressed.items():
                fields[name] = value
            changed = [
                name.partition("~")[0]
                for name in fields
                if fields.getlist(name) != form.fields.getlist(name)
            ]
            # The host drops what keeps one form's radio buttons apart from another's.
            own = MultiDict((n.partition("~")[0], v) for n, v in fields.items(multi=True))
            try:
                envelope, action = Envelope.open(request_from(own, view.rules, changed=changed))
                table = view.rules.load(view.thread.snapshot)
                move = envelope.move(view.rules, view.visitor, action, table, ask=True)
                view.rules.play(table, move, self.game.host.now, Highest())
            except Refusal as refusal:
                causes.add(str(refusal))
            else:
                return fields
        raise AssertionError(f"{place} is refused however it is filled in: {causes}")

    def _filled(self, form, changes):
        """The form with all that it requires, and so many of its other fields changed."""
        fields, random = MultiDict(form.fields), self.random
        names = [*form.options, *form.typed, *(name for name, _ in form.ticks.items(multi=True))]
        needed = [name for name in form.options if name not in fields]
        needed += [
            n for n, attrs in form.typed.items() if "required" in attrs and not fields.get(n)
        ]
        for name in needed + random.sample(names, min(changes, len(names))):
            if name in form.ticks:
                value, sent = random.choice(form.ticks.getlist(name)), fields.getlist(name)
                fields.setlist(name, [each for each in sent if each != value])
                if value not in sent:
                    fields.add(name, value)
            elif name in form.options:
                fields[name] = random.choice(form.options.getlist(name))
            else:
                fields[name] = self._typed(name, form.typed[name])
        return fields

    def _typed(self, name, attrs):
        if attrs.get("type") == "number":
            least = int(attrs.get("min", 0))
            return str(self.random.randint(least, min(least + 10, int(attrs.get("max", 9)))))
        return self.random.choice(TYPED.get(name, WORDS))

    def press_something(self):
        """What is owed is pressed more often, as people do."""
        offers = self.offers()
        weights = [5 if fields.keys() & {"call", "of", "do"} else 1 for _, _, fields in offers]
        [(seat, page, fields)] = self.random.choices(offers, weights)
        before = self.game.table.next_serial
        answer = self.sites[seat].send(page, fields)
        assert (answer.status_code, self.game.table.next_serial > before) == (200, True), error_on(
            answer
        )
