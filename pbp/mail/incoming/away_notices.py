"""Recognising an out-of-office reply that lacks the usual headers."""

import re

_SUBJECT = re.compile(
    r"(?i)\W{0,3}(?:auto(?:matic|mated)?[ -]?(?:reply|respons)|auto ?:|out of (?:the )?office"
    r"|abwesen|automatische? antwo|r[ée]ponse automatique|risposta automatica|fuori sede"
    r"|res?pue?o?sta autom|autosvar|automatiskt? svar|frånvaro|fravær|afwezig|automaattinen vast"
    r"|automatyczna odp|odpowiedź automat|automatická odp|automatikus válasz|otomatik yanıt"
    r"|автоответ|автоматический ответ|自动回复|自動回覆|自動応答|自動返信|자동 회신)"
)
# What stands before pbp's own subject, which begins with the game's title in brackets.
_PREFIX = re.compile(r"([^\[\]:：]{1,40})[:：][^\[\]]{0,30}\[")
_REPLY = re.compile(
    r"(?i)(?:re?|aw|sv|vs|antw|antwort|odp|rif|res|ref|ynt|atb|vá|bls|fwd?|wg|tr|rv|enc|ooc|ic"
    r"|отв|ответ|відп|απ|σχετ|השב|رد|回复|答复|回覆|返信|답장|회신) ?\d*"
)
_WORDS = re.compile(
    r"(?i)(?<![\"“«])\b(?:(?:I am|I['’]m|I will be) (?:currently |now )?(?:out of (?:the )?office"
    r"|away (?:from|until)|on (?:annual |parental )?(?:leave|vacation|holiday))"
    r"|this is an automat|ich bin .{0,40}(?:nicht im büro|abwesend|nicht erreichbar)"
    r"|je suis (?:actuellement )?absent|sono (?:fuori ufficio|assente)|fuera de la oficina"
    r"|jag är (?:borta|bortrest|på semester)|ik ben .{0,30}afwezig)"
)


def subject_says_so(subject: str) -> bool:
    return _SUBJECT.match(subject) is not None


def may_be_one(subject: str, text: str) -> bool:
    """Whether a mail with no quote and no command reads like an out-of-office reply."""
    prefix = _PREFIX.match(subject)
    return bool((prefix and not _REPLY.fullmatch(prefix[1].strip())) or _WORDS.search(text[:200]))
