"""What a check finds."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from pbp.posts.page import Post
from pbp.posts.vocabulary import RESULT_LABELS, SUPERSEDED

Verdict = Literal[
    "genuine",
    "altered",
    "forged",
    "damaged",
    "unknown",
    "other-thread",
    "repeated",
    "superseded",
    "void",
    "lost",
    "unsigned",
]

_SENTENCES: dict[Verdict, str] = {
    "altered": "{} was changed",
    "forged": "{} is forged",
    "unsigned": "A result has no proof",
    "superseded": SUPERSEDED,
    "void": "{} was struck by the narrator",
    "other-thread": "{} is from another thread",
    "repeated": "{} is shown twice",
    "lost": "{} is signed, but is not in this host's record",
    "damaged": "A proof is cut short or unreadable",
    "unknown": "A proof is not known here",
}


@dataclass
class Finding:
    verdict: Verdict
    code: str | None = None
    thread: str | None = None
    serial: int | None = None
    kind: str | None = None
    # The signed line, and what the post shows for it.
    line: str | None = None
    posted: str | None = None
    time: int | None = None
    age: int | None = None
    posted_before: bool | None = None
    quoted: bool = False
    notes: list[str] = field(default_factory=list)
    # Whether its whole signed line is readable and unquoted, or pbp's picture of it is there.
    shown: bool = False
    # The name of the post's author and the post's id, where the text tells them.
    author: str | None = None
    post: str | None = None

    @property
    def sentence(self) -> str:
        name = self.line.partition(":")[0] if self.line else "A proof"
        return _SENTENCES.get(self.verdict, "{} is genuine").format(name)


@dataclass
class CheckedPost:
    post: Post
    # Its author's own words as a reader sees them, without quotes and without pbp's lines.
    prose: str
    findings: list[Finding]


@dataclass
class Report:
    findings: list[Finding]
    missing: list[int] = field(default_factory=list)
    # Whether a thread was named and its ledger was at hand.
    against_ledger: bool = False
    notes: list[str] = field(default_factory=list)
    posts: list[CheckedPost] = field(default_factory=list)
    # The names of those whose turns a narrator's check has marked as taken.
    ticked: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return bool(self.findings) and all(each.verdict == "genuine" for each in self.findings)

    @property
    def complete(self) -> bool:
        return self.ok and self.against_ledger and not self.missing

    @property
    def headline(self) -> str:
        if not self.findings:
            return "No draw or proof was found in this text"
        if faults := [each for each in self.findings if each.verdict != "genuine"]:
            worst = min(faults, key=lambda each: list(_SENTENCES).index(each.verdict))
            others = len(faults) - 1
            more = "1 more needs" if others == 1 else f"{others} more need"
            return worst.sentence + (f", and {more} a look" if others else "")
        count = len({each.code for each in self.findings})
        draws = all(each.kind in RESULT_LABELS for each in self.findings)
        good = f"All {count} {'draws' if draws else 'entries'} are genuine"
        good = self.findings[0].sentence if count == 1 else good
        unposted = (
            "1 earlier draw was"
            if len(self.missing) == 1
            else f"{len(self.missing)} earlier draws were"
        )
        return f"{good}, but {unposted} never posted" if self.missing else good

    def as_json(self) -> dict[str, Any]:
        summary = {"ok": self.ok, "complete": self.complete, "headline": self.headline}
        findings = [asdict(each) for each in self.findings]
        return summary | {"findings": findings, "missing": self.missing, "notes": self.notes}
