"""The words in which the games tell results.

A reader of posts has no rules at hand, yet must notice a result that comes with no proof. This is
the one place outside the systems that knows their words.
"""

from pbp.messages import message

# The labels of lines that carry chance.
RESULT_LABELS = ("draw", "risk", "roll", "shown")
# A word that such a line has soon after its label.
RESULT_WORD = "drew|rolled|risked|success|complication"
# What is said of a draw that a later one has taken further.
SUPERSEDED = "{} was risked, and the risk is not shown"
SHOWN_WITHOUT_FOLLOW_UP = message("A draw is shown, and the risk that followed it is not")
TAKEN_FURTHER = "It was risked afterwards, so this is not the whole result."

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
_TOKENS = r"(?:success(?:es)?|complications?|stress)"
RESULT_IN_WORDS = "|".join(
    [
        rf"\b{_DICE}\S*(?: ?[-+] ?\S+)* as:? [-+(~]?\d",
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
