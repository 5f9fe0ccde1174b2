"""Holding the words of one post against what was signed, and saying what the post shows."""

import re
from bisect import bisect_left
from urllib.parse import urlsplit

from pbp.check.beside import false_words_beside
from pbp.check.claims import in_form, key_of
from pbp.check.excerpts import Excerpt
from pbp.check.knowledge import Knowledge
from pbp.check.legibility import legibility
from pbp.check.lines import marks
from pbp.check.mentions import Mention
from pbp.check.pairing import Pairing
from pbp.check.proofs import require_few
from pbp.check.reading import Reading
from pbp.check.report import Finding
from pbp.check.signs import false_signs, in_a_row, rows_of
from pbp.check.statements import statements
from pbp.markup.styles import Look
from pbp.markup.visible import Visible, tidy
from pbp.messages import message
from pbp.wording.italian_vocabulary import COMMENTING

_COMMENT = re.compile(rf"\. |, (?:{COMMENTING}) (?!\d)|, so ")
_SERIAL = re.compile(r"\s(\d{1,9}):")
_NO_LEDGER = message("A block's lines are checked against its game's ledger, which is not at hand.")
_LEDGER_ENDS = message("The ledger ends before this line. Try a newer one.")


def judge(reading: Reading, known: Knowledge, base: str, now: int) -> None:
    """Gives each proof its words, and adds the lines that have no proof."""
    page, mentions = reading.page, reading.mentions
    proofs = [mention.proof for mention in mentions if mention.proof]
    pairing = Pairing(page, reading.claims, proofs, known.by_serial)
    for index, mention in enumerate(mentions):
        mention.excerpt = pairing.words_for(index, mention.entry)
    for excerpt in pairing.unlinked():
        if _stands_alone(reading, excerpt, known):
            mentions.append(Mention(Finding("genuine"), excerpt=excerpt))
            require_few(len(mentions) // 2)
    mentions.sort(key=lambda mention: mention.at)
    for mention in mentions:
        _name_by_line(page, mention, known, now)
        _compare(page, mention, known)
        _see_picture(mention, base)
    for index, mention in enumerate(mentions):
        if words := false_words_beside(reading, index, known):
            mention.finding.posted, mention.finding.shown = words, False
            mention.fail("altered")
    mentions += _invented_rows(reading, known)


def _invented_rows(reading: Reading, known: Knowledge) -> list[Mention]:
    """A row of a block speaks for pbp, so one that gives a result must be a signed line."""
    page, found = reading.page, []
    starts = sorted(mention.at for mention in reading.mentions if mention.excerpt)
    for row in rows_of(page.text):
        if bisect_left(starts, row.start()) < bisect_left(starts, row.end()) or page.is_quoted(
            *row.span()
        ):
            continue
        # A row with an entry's number, as in a recap, can be judged only by a ledger that has it.
        numbered = _SERIAL.search(row[0])
        can_judge = not numbered or known.reaches(int(numbered[1]))
        stated = statements(row[0][:600]) if can_judge else []
        if row["signs"] or any(not any(s.fits(draw.line) for draw in known.draws) for s in stated):
            words = Excerpt("false", row.start(), row.start(), row.end())
            found.append(Mention(Finding("unsigned", posted=words.words(page)), excerpt=words))
            require_few(len(found))
    return found


def _stands_alone(reading: Reading, excerpt: Excerpt, known: Knowledge) -> bool:
    """Whether words with no proof are worth a finding."""
    page = reading.page
    if set(page.looks_of(excerpt.at, excerpt.end)) == {Look.UNREADABLE}:
        return excerpt.kind == "whole"
    if excerpt.kind == "false" and _is_crossed_out(page, excerpt):
        return False
    if excerpt.entry:
        is_last = (
            not page.text[excerpt.end :].strip(" .\n\x03") if reading.post.cut_short else False
        )
        return not (is_last and excerpt.kind == "false")
    if excerpt.kind == "loose" and any(_retells(page, excerpt, each.line) for each in known.draws):
        return False
    # With no ledger to ask, a quote of a line from another page is no fault.
    return known.ledger is not None or not excerpt.is_quoted(page)


def _is_crossed_out(page: Visible, excerpt: Excerpt) -> bool:
    """Whether its result is struck through with its label, so that only talk is left to read."""
    if page.looks_of(excerpt.at, excerpt.body) != [Look.UNREADABLE]:
        return False
    label, end = key_of(excerpt.words(page))[0], min(page.end_of_look(excerpt.at), excerpt.end)
    return in_form(label, page.text[excerpt.body : end])


def _retells(page: Visible, loose: Excerpt, line: str) -> bool:
    """Whether a result with no label has a line's own figures."""
    words = page.text[loose.body : loose.end]
    if words[:8].lower() not in line:
        return False
    figures = [mark for mark in marks(_COMMENT.split(words)[0]) if mark.isdigit()]
    signed = [mark for mark in marks(tidy(line.partition(":")[2])) if mark.isdigit()]
    return f" {' '.join(figures)} " in f" {' '.join(signed)} "


def _name_by_line(page: Visible, mention: Mention, known: Knowledge, now: int) -> None:
    """The ledger vouches for a line that has no link, or a broken one."""
    excerpt = mention.excerpt
    if excerpt is None or mention.receipt:
        return
    mended = mention.finding.verdict == "damaged" and excerpt.kind == "whole"
    if excerpt.entry and (mention.proof is None or mended):
        mention.identify(*known.by_code[excerpt.entry.code], now)
    elif mention.proof is None:
        serial = key_of(excerpt.words(page))[1]
        if in_a_row(page.text, excerpt.start(page)) and not known.reaches(serial):
            mention.fail("unknown", _LEDGER_ENDS if known.ledger else _NO_LEDGER)
        else:
            mention.fail("unsigned")


def _compare(page: Visible, mention: Mention, known: Knowledge) -> None:
    finding, proof, excerpt, entry = mention.finding, mention.proof, mention.excerpt, mention.entry
    if excerpt:
        finding.posted, finding.quoted = excerpt.words(page), excerpt.is_quoted(page)
    elif proof:
        finding.quoted = page.is_quoted(proof.start, proof.end)
    if entry is None:
        return
    if excerpt and excerpt.kind == "loose":
        if not _retells(page, excerpt, entry.line):
            mention.fail("altered")
    elif excerpt and (excerpt.kind == "false" or excerpt.entry != entry):
        mention.fail("altered")
    elif excerpt and excerpt.kind == "whole":
        _see_line(page, mention, excerpt)
    if proof and (proof.mislabelled or proof.code not in ("", entry.code)):
        finding.shown = False
        mention.fail("altered", message("The link names one entry and leads to another."))
    if known.subject not in (None, entry.thread):
        mention.fail("other-thread")


def _see_line(page: Visible, mention: Mention, excerpt: Excerpt) -> None:
    finding, seen = mention.finding, legibility(page, excerpt.at, excerpt.body, excerpt.end)
    mention.legibility = seen
    if seen == "partly":
        why = message("Part of it is struck through, too small, folded away or coloured apart.")
        mention.fail("altered", why)
    elif signs := mention.entry and false_signs(page.text, excerpt.at, mention.entry):
        why = message("The signs before its line, {signs}, are not what fell.", signs=signs)
        mention.fail("altered", why)
    elif seen == "unreadable":
        finding.notes.append(message("Its line is struck through, or cannot be read."))
    else:
        finding.shown = not finding.quoted
    if excerpt.censored:
        note = message("A word differs, as if censored. Signed: {line}", line=finding.line)
        finding.notes.append(note)


def _see_picture(mention: Mention, base: str) -> None:
    if not (mention.proof and mention.proof.picture and mention.recorded):
        return
    address = mention.proof.picture.partition("?")[0].partition("#")[0]
    own = f"//{''.join(urlsplit(base)[1:3]).rstrip('/')}/r/{mention.finding.code}.png"
    if base and mention.recorded.pictured and address in (own, f"http:{own}", f"https:{own}"):
        mention.finding.shown = not mention.finding.quoted
    else:
        note = message("This picture is not known to come from the game's host, and shows nothing.")
        mention.finding.notes.append(note)
