"""A game of plain dice by email, in which Lothar has just been mailed his turn."""

from pbp.mail.incoming.replies import receive
from tests.support.game import LOTHAR, MARA, Game
from tests.support.post import confirm, links_in, reply, text_of

NARRATION = "The door gives way at last, and on it somebody has chalked /pass at your peril."


class MailedTurn:
    def __init__(self, host, tick, address=None, narration=NARRATION):
        self.game, self._tick = Game(host, "dice", by_email=True), tick
        confirm(self.game, LOTHAR, address)
        self.game.do(MARA, "turn")
        self.game.do(MARA, "post", text=narration)
        self.mail = next(mail for mail in tick() if "The door" in text_of(mail))
        self.start = self.game.table.next_serial

    def send(self, words, **options):
        """The words are the whole body, unless `quote` says otherwise."""
        self.start = self.game.table.next_serial
        return receive(self.game.host, reply(self.mail, words, **{"quote": False} | options))

    def answer(self):
        [mail] = [mail for mail in self._tick() if mail["Auto-Submitted"] == "auto-replied"][-1:]
        return mail

    def link_to_mend(self):
        return next(link for link in links_in(self.answer()) if "mend=" in link)

    @property
    def made(self):
        return self.game.told[self.start :]

    @property
    def post(self):
        return "".join(told.prose or "" for told in self.made)

    @property
    def actions(self):
        actions = [told.entry.facts["action"] for told in self.made]
        return [action.get("dice", action["action"]) for action in actions]

    @property
    def is_owed(self):
        return (LOTHAR, "turn") in self.game.owed
