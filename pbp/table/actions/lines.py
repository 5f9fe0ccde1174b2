"""The table's own lines. They are signed: to change one, see docs/changing-the-rules.md."""

from pbp.table.actions import facts, italian_lines
from pbp.table.fact import Lines
from pbp.table.state import NARRATOR
from pbp.table.wording import counted, listed

LINES = Lines(translations=[italian_lines.LINES])


@LINES.of(facts.Opened, label="Thread")
def opened(fact: facts.Opened, who: str) -> str:
    return f"{who} opened {fact.title}"


@LINES.of(facts.OptionsSet)
def options_set(fact: facts.OptionsSet, who: str) -> str:
    options = [
        "private" if fact.private else "open to readers",
        "played by email" if fact.by_email else "played on a forum",
        "tests by call only" if fact.calls_only else "tests without a call allowed",
        "late turns are passed" if fact.at_deadline == "pass" else "late turns are awaited",
    ]
    return f"{who} set {fact.title} as {', '.join(options)}"


@LINES.of(facts.Paused, label="Paused")
def paused(fact: facts.Paused, who: str) -> str:
    return f"{who} paused the game"


@LINES.of(facts.Resumed, label="Resumed")
def resumed(fact: facts.Resumed, who: str) -> str:
    return f"{who} resumed the game"


@LINES.of(facts.Ended, label="Ended")
def ended(fact: facts.Ended, who: str) -> str:
    return f"{who} ended the game"


@LINES.of(facts.KeyChanged)
def key_changed(fact: facts.KeyChanged, who: str) -> str:
    return "the thread moved to a new host" if fact.moved else "the host changed its key"


@LINES.of(facts.BackupRestored)
def backup_restored(fact: facts.BackupRestored, who: str) -> str:
    return "the host restored a backup"


@LINES.of(facts.Joined)
def joined(fact: facts.Joined, who: str) -> str:
    return f"{fact.name} joins" + (f", in {fact.scene}" if fact.scene else "")


@LINES.of(facts.Invited)
def invited(fact: facts.Invited, who: str) -> str:
    whose = "the narrator's seat" if fact.seat == NARRATOR else fact.name
    return f"{who} made a new invite for {whose}"


@LINES.of(facts.Renamed, label="Name")
def renamed(fact: facts.Renamed, who: str) -> str:
    return f"{who} took the name {fact.name}"


@LINES.of(facts.Retired, label="Retired")
def retired(fact: facts.Retired, who: str) -> str:
    return f"{who} retired from the game"


@LINES.of(facts.WentAway)
def went_away(fact: facts.WentAway, who: str) -> str:
    return f"{who} is away until {fact.until}"


@LINES.of(facts.CameBack, label="Back")
def came_back(fact: facts.CameBack, who: str) -> str:
    return f"{who} is back"


@LINES.of(facts.SceneSet)
def scene_set(fact: facts.SceneSet, who: str) -> str:
    verb, cast = "opened" if fact.is_new else "set", listed(fact.cast) or "everyone"
    return f"{who} {verb} {fact.title}, with {cast}, {_pace(fact)}"


def _pace(scene: facts.SceneSet) -> str:
    if not scene.pace_hours:
        return "no deadlines"
    days, hours = divmod(scene.pace_hours, 24)
    span = counted(scene.pace_hours, "hour") if hours else counted(days, "day")
    return f"{span} a turn" + (", weekends off" if scene.weekends_off else "")


@LINES.of(facts.SceneClosed, label="Scene")
def scene_closed(fact: facts.SceneClosed, who: str) -> str:
    return f"{who} closed {fact.title}"


@LINES.of(facts.TurnBegan)
def turn_began(fact: facts.TurnBegan, who: str) -> str:
    names = ", then ".join(map(listed, fact.groups))
    return f"{who} began turn {fact.number} of {fact.scene}, for {names}"


@LINES.of(facts.TurnsStopped)
def turns_stopped(fact: facts.TurnsStopped, who: str) -> str:
    return f"{who} let {fact.scene} go on without turns"


@LINES.of(facts.Posted)
def posted(fact: facts.Posted, who: str) -> str:
    return f"{who} posted"


@LINES.of(facts.Mended)
def mended(fact: facts.Mended, who: str) -> str:
    return f"{who} mended the post in entry {fact.of}"


@LINES.of(facts.SawPosts)
def saw_posts(fact: facts.SawPosts, who: str) -> str:
    return f"{who} saw that {listed(fact.names)} posted"


@LINES.of(facts.Passed)
def passed(fact: facts.Passed, who: str) -> str:
    return f"{who} passed turn {fact.turn}"


@LINES.of(facts.DeadlinePassed)
def deadline_passed(fact: facts.DeadlinePassed, who: str) -> str:
    return f"turn {fact.turn} went on without {fact.name}"


@LINES.of(facts.Withdrew, label="Withdrawn")
def withdrew(fact: facts.Withdrew, who: str) -> str:
    return f"{who} withdrew call {fact.of} from {listed(fact.names)}"


@LINES.of(facts.Struck, label="Struck")
def struck(fact: facts.Struck, who: str) -> str:
    return f"{who} struck {fact.of_kind} {fact.of}, {fact.reason}"


@LINES.of(facts.RolledInSecret)
def rolled_in_secret(fact: facts.RolledInSecret, who: str) -> str:
    return f"{who} rolled in secret"


@LINES.of(facts.RollShown)
def roll_shown(fact: facts.RollShown, who: str) -> str:
    return fact.result


@LINES.of(facts.DrawSpoilt)
def draw_spoilt(fact: facts.DrawSpoilt, who: str) -> str:
    return f"{who} took chance for a move that could not be finished, and the narrator rules on it"


@LINES.of(facts.Watching, label="Forum")
def watching(fact: facts.Watching, who: str) -> str:
    if not (fact.everywhere or fact.scenes):
        return "the host does not read the forum, and turns are marked by hand"
    where = "" if fact.everywhere else f" for {listed(fact.scenes)}"
    return f"the host reads the forum{where}, and a post there takes the turn"


@LINES.of(facts.PostSeen)
def post_seen(fact: facts.PostSeen, who: str) -> str:
    draws = listed(f"{draw.kind} {draw.serial}" for draw in fact.shows)
    does = [f"takes turn {fact.turn}" if fact.turn else "", f"shows {draws}" if draws else ""]
    which = f", which {' and '.join(filter(None, does))}" if any(does) else ""
    return f"the host saw a post by {fact.name}{which}"


@LINES.of(facts.TurnTakenBack)
def turn_taken_back(fact: facts.TurnTakenBack, who: str) -> str:
    return f"{who} has yet to take turn {fact.turn}"


@LINES.of(facts.ShowingWaived, label="Waived")
def showing_waived(fact: facts.ShowingWaived, who: str) -> str:
    return f"{who} let {fact.of_kind} {fact.of} go without a post"
