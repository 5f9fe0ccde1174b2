"""The words in which the games tell results.

A reader of posts has no rules at hand, yet must notice a result that comes with no proof. This is
the one place outside the systems that knows their words. It does not know a game's language
either, so the patterns for reading take in those of `italian_vocabulary.py`.
"""

from pbp.messages import message
from pbp.wording import italian_vocabulary as italian

# The labels of lines that carry chance.
RESULT_LABELS = ("draw", "risk", "roll", "shown")
SHOWN_WITHOUT_FOLLOW_UP = message("A draw is shown, and the risk that followed it is not")
TAKEN_FURTHER = message("It was risked afterwards, so this is not the whole result.")

# The patterns of this half ignore case, and take a space for any gap between words.
_COUNTED = "success|complication|stress"
COUNTED = f"{italian.COUNTED}|{_COUNTED}"
NUMBERS = {"no": 0, "zero": 0, "a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
NUMBERS |= {"six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}
NUMBERS |= italian.NUMBERS
_SUM_BEFORE_DICE = r"(?:[-+×÷()]|\d{1,6}+(?!d)|(?<=8)\s(?=\))){0,60}+"
_ROLLED = rf"rolled {_SUM_BEFORE_DICE}\d*+d[\d%f](?>\S|(?<=8)\s(?=\))){{0,120}} as -?\d"
_RESULT = rf"(?:drew|holds|rolled) \d+ (?:{_COUNTED})|{_ROLLED}"
# A result as only pbp words one, even where its label has been taken off.
RESULT_IN_FULL = (
    r"(?:drew|rolled) \d+ success\w* and \d+ (?:complications? from \d+|stress, \w+ \d+, green)"
    rf"|{_ROLLED}|{italian.RESULT_IN_FULL}"
)
# What follows the name in each kind of line that would be worth making up.
FORMS = {
    **dict.fromkeys(("draw", "roll", "shown"), _RESULT),
    "risk": rf"risked draw \d|{_RESULT}",
    "spend": r"spent draw \d+(?: of [^,]{1,40})?, \d",
    "call": r"called (?:a test|an opposed test|conflicting goals)|ruled the test"
    rf"|asked [^:]{{1,200}} for {_SUM_BEFORE_DICE}\d*d[\d%f]",
    "amended": r"amended call \d",
    "struck": r"struck (?:draw|risk|roll|spend|call) \d",
    "correction": r"corrected what",
    "result": r"the contest of (?:draw|roll) \d",
    "help": r"on call \d+(?:, with|\s*$)",
    "stress": r"now at \d+ (?:physical|mental|social)",
}
BAG = rf"(?:{_COUNTED})\w* from \d+ (?:and \d+ random )?against \d|{italian.BAG}"
SPENT = (
    rf"(\d+) (?:\w+ )?(?:on the |{italian.SPENT_ON})(outcome|scene|{'|'.join(italian.PLACES)})\b"
)
PLACING = rf"spen[dt]\w*|{italian.PLACING}"
# The parts of a signed line that tell how things came out.
OUTCOME = (
    rf"\d+ (?:{_COUNTED})\w*|total -?\d+|\d+ on (?!call)\w+|the test (?:succeeds|fails)"
    rf"|{italian.OUTCOME}"
)
# Those that a block sets in bold.
HEADLINE = (
    r"\b\d+ success(?:es)?(?: and \d+ (?:complications?|stress))?\b|\btotal -?\d+\b"
    r"|\bthe test (?:succeeds|fails)\b|\bleaves the scene\b"
    rf"|{italian.HEADLINE}"
)
# Words that state a result, and words by which a sentence only wonders, wishes or shares one out.
STATING = (
    "drew|drawn|got|gets|rolled|rolls|draws|holds?|scored|scores|pulled|pulls|has|have|is|was"
    f"|{italian.STATING}"
)
WONDERING = (
    r"if|unless|whether|suppos\w+|imagine|hop\w+|wish\w*|want\w*|need\w*|expect\w*|would|could"
    r"|should|might|may|maybe|will|had|instead|than|almost|nearly|thought|last|earlier|before"
    r"|previous\w*|next|odds|chances?|least|must|requires?|takes|spen[dt]\w*|left|\w+'(?:d|ll)"
    rf"|{italian.WONDERING}"
)
# Words after a result that make it one of some other time.
ELSEWHEN = (
    r"myself|last \w+|earlier|before|yesterday|once|back (?:in|then)|(?:\w+ ){1,3}ago"
    r"|(?:in|on|with|at) (?:another|(?:the|my|our) (?:other|last|old|previous))"
    rf"|{italian.ELSEWHEN}"
)


def superseded(name: str) -> str:
    """What is said of a draw that a later one has taken further."""
    return message("{name} was risked, and the risk is not shown", name=name)


# The rest are part of the cleaning of words, so a change needs a new version of the rules.
SIGNED_LABEL = "draw|risk|roll|shown"
_COUNT = r"(?:\d+|no|one|two|three|four|five|six|seven|eight|nine|ten)"
RESULT_IN_A_NAME = (
    rf"\b(?:drew|rolled|risked|holds|spent|against) (?:draw )?{_COUNT}\b|\b(?:drew|rolled) \d*d\d"
    rf"|\b{_COUNT} ?(?:success|complication|stress)|\b(?:successes|complications)\b"
    r"|\b(?:draw|risk|roll|danger|difficulty|total) \d"
)
_NUMBER = r"(?:-?\d+|no|zero|one|two|three|four|five|six|seven|eight|nine|ten)"
_DICE = r"[\dli]* ?d ?(?:\d+|f\b|%)"
_REST_OF_A_SUM = r"(?>\S| (?=[-+×÷)])|(?<=[-+×÷]) )*"
_TOKENS = r"(?:success(?:es)?|complications?|stress)"
RESULT_IN_WORDS = "|".join(
    [
        rf"\b{_DICE}{_REST_OF_A_SUM} as:? [-+(~]?\d",
        rf"\b(?:drew|rolled|holds) (?:{_NUMBER} ?{_TOKENS}|{_DICE})",
        rf"\b{_NUMBER} ?success(?:es)?,? (?:and|&) {_NUMBER} ?{_TOKENS}",
        r"\bfrom \d+ (?:and \d+ random )?against \d",
        r"\bgreen(?: \d)+ against purple \d",
        r"\bnow at \d+ (?:physical|mental|social)\b",
        r"\b(?:spent|risked|struck) (?:draw|risk|roll) \d",
    ]
)
# A result ends its clause, or goes on to its purpose. “Total 3 cars” does neither.
RESULT_AFTER_A_GOAL = (
    r"[,;.] ?(?:tota[li1] ?[:=]? ?[-+]?\d+|-?\d+ success(?:es)?|the test (?:succeeds|fails))"
    r"\b(?! (?!to\b|for\b|on call\b)[a-z])"
)
# Lines list things with “and”, so words that go on like this could pass for one thing more.
ONE_THING_MORE = (
    r"(?:\band|&|\+) (?:-?\d|the (?:test|range)\b|dead\b|dies\b|full\b|a push\b|help from\b)"
    r"|^(?:a push|help from .*)$|\b\d+ extra (?:green|purple)\b|\brolled (?:an? )?(?:nat\w* )?\d"
    r"|\b(?:leaves|returns to) the scene\b"
)
