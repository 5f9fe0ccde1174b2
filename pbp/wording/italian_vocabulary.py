"""The words in which Italian lines and players tell results. See `vocabulary.py` for each."""

# The patterns of this half ignore case, and take a space for any gap between words.
COUNTED = "success[oi]|complicazion[ei]"
NUMBERS = {"nessun": 0, "nessuna": 0, "un": 1, "uno": 1, "una": 1, "due": 2, "tre": 3}
NUMBERS |= {"quattro": 4, "cinque": 5, "sei": 6, "sette": 7, "otto": 8, "nove": 9, "dieci": 10}
ARTICLES = ("un", "uno", "una")
# Words that any sentence has, and that make none like a line.
SLIGHT = frozenset(["ha", "il", "lo", "la", "le", "gli"])
_DICE = r"(?:[-+×÷()]|\d{1,6}+(?!d)|(?<=8)\s(?=\))){0,60}+\d*+d[\d%f]"
_ROLLED = rf"tirato {_DICE}(?>\S|(?<=8)\s(?=\))){{0,120}} ottenendo -?\d"
_RESULT = rf"ha (?:(?:estratto|ottenuto|in mano) \d+ (?:{COUNTED}|stress)|{_ROLLED})"
# People say “ho tirato 1d20 ottenendo 15” too, so only the total after it makes it pbp's.
RESULT_IN_FULL = (
    r"(?:estratto|ottenuto) \d+ success[oi] e \d+ "
    r"(?:complicazion[ei] da \d+ (?:e \d+ casual[ei] )?contro|stress, \w+ (?:\w+ )?\d+, verdi)"
    rf"|{_ROLLED}(?=(?:[-\d,\s*_]|e\s|scartato|ritirato){{0,200}}?(?:totale -?\d|success[oi]))"
)
_OF_A_DRAW = r"(?:l\W?estrazione|il rischio|il tiro|la spesa|la chiamata)"
FORMS = {
    **dict.fromkeys(("estrazione", "tiro", "rivelazione"), _RESULT),
    "rischio": rf"ha rischiato sull\W?estrazione \d|{_RESULT}"
    rf"|ha rischiato ed? estratto \d+ (?:{COUNTED})",
    "spesa": r"ha speso l\W?estrazione \d+(?: di [^,]{1,40})?, \d",
    "chiamata": r"ha chiamato (?:una prova|una gara|uno stallo)"
    r"|ha dichiarato (?:elementare|impossibile) la prova"
    rf"|ha chiesto ad? [^:]{{1,200}} di tirare {_DICE}",
    "modifica": r"ha modificato la chiamata \d",
    "annullamento": rf"ha annullato {_OF_A_DRAW} \d",
    "correzione": r"ha corretto la mano di",
    "risultato": r"la gara dell\W?estrazione \d",
    "aiuto": r"sulla chiamata \d+(?:, con|, senza tratti|\s*$)",
    "stress": r"ora a \d+ di stress (?:fisico|mentale|sociale)",
}
BAG = rf"(?:{COUNTED}) da \d+ (?:e \d+ casual[ei] )?contro \d"
# What leads from a number of tokens to its place, and the places by their English names.
SPENT_ON = r"(?:sull|all)(?:\W?|a )"
PLACES = {"esito": "outcome", "scena": "scene"}
PLACING = r"spe(?:nd\w+|s[oaie])"
OUTCOME = (
    rf"\d+ (?:{COUNTED})|totale -?\d+|\d+ (?:sull'|sulla (?!chiamata)|su )\w+"
    r"|la prova (?:riesce|fallisce)"
)
HEADLINE = (
    r"\b\d+ success[oi](?: e \d+ (?:complicazion[ei]|stress))?\b|\btotale -?\d+\b"
    r"|\bla prova (?:riesce|fallisce)\b|\besce di scena\b"
)
# The verbs after which a line may have a goal, and how a line names its call.
BEFORE_A_GOAL = "ha (?:estratto|tirato|ottenuto|chiamato|chiesto)"
NAMING_A_CALL = "(?:sulla|della) chiamata"
STATING = (
    "estratt[oiae]|estraggo|estrae|pescat[oiae]|pesco|pesca|ottenut[oiae]|ottengo|ottiene"
    "|ottenendo|fatt[oi]|faccio|tirato|totalizzato|preso|ho|ha|abbiamo|hanno|in mano|sono|è"
    "|uscit[oiae]|esce|escono|ecco"
)
# What may stand between such a word and its result, and between two counts.
JUST = "solo|soltanto|appena|ben|proprio|esattamente"
JOINTS = "ed?|con|ma|più"
# What leads up to a total, and the words after one that do not make it a count of other things.
TOTAL = (
    r"totale(?: di| è|:)? |(?:tirato|ottenuto|ottenendo|ottengo|fatto|uscito|totalizzato)"
    r"(?: solo| ben)?(?: un| uno)? "
)
AFTER_A_TOTAL = "per|ed?|sulla|naturale|in tutto|col? dado|al tiro"
WONDERING = (
    r"se|qualora|magari|forse|chissà|metti\w*|suppon\w+|immagin[ai]\w*|sper(?:o|a|av|i)\w*"
    r"|vorre\w+|volev\w+|voglio|serv(?:ono|iv[ao]\w*|ir\w+)|(?:[mtcv]i|gli|ne) serve|bisogn\w+"
    r"|occorr\w+|bast(?:a|ano|av\w+|er\w+)|aspettav\w+|pensav\w+|credev\w+|dev[eio]|dovr\w+"
    r"|potr\w+|avr(?:e\w+|ò|à)|aves[st]\w+|avev\w+|fossero|sareb\w+|invece di|anziché|quasi"
    r"|scors[oa]|precedent[ei]|prima|ieri|prossim[oa]|altra volta|ultima volta|probabilità"
    rf"|almeno|richied\w+|{PLACING}|rest(?:a|ano)|riman(?:e|gono)|rimast[oiae]"
)
NEGATING = "non|mai|mica|senza"
# Words after a result that make it one of some other time, or of none.
ELSEWHEN = (
    r"\w+rebbe(?:ro)?|bastano|bastavano|servono|anch'io|anche io|pure io|ieri|prima|una volta"
    r"|(?:\w+ ){1,3}fa|(?:l'|nell'|in un'|in un )(?:altr[ao]|ultim[ao])"
    r"|(?:\w+ )?[\w']+ (?:scors[oa]|precedente|prossim[oa])|(?:\w+ )(?:scors[oa]|prossim[oa])"
)
# Words that are no part of a name, and so show that a sentence is somebody's own.
PRONOUNS = "se|io|tu|lui|lei|noi|voi|loro|chi|non"
# Words with which a writer turns to another player's draw, and speaks of their own.
TO_ANOTHER = r"tu[oae]|tuoi|a differenza|contrariamente|(?:l'estrazione|il tiro) di \w+"
OF_ONESELF = "[Ii]o|[Hh]o|[Mm]i[ao]"
# Words with which a comment goes on from a result.
COMMENTING = "quindi|perciò|dunque|così|allora|ma|però|che|il che|ed?|poi|perché"
# What people call a link of their own.
LINK_WORDS = "(?:il mio |la mia )?(?:link|qui|ricevuta|verifica|prova|estrazione|tiro)"


# The rest are part of signed lines, so a change needs a new version of the rules.
KINDS = {"draw": "l'estrazione", "risk": "il rischio", "roll": "il tiro", "spoilt": "il guasto"}
# These are held against text that has lost its accents.
_COUNT = r"(?:\d+|zero|nessun[ao]?|un[ao]?|due|tre|quattro|cinque|sei|sette|otto|nove|dieci)"
_TOKENS = r"(?:success[oi]|complicazion[ei]|stress)"
RESULT_IN_A_NAME = (
    r"\bha (?:estratto|ottenuto|tirato|rischiato|speso|in mano)\b"
    r"|\b(?:estratto|ottenuto|ottenendo|tirato|contro) \d|\btirato d\d"
    rf"|\b{_COUNT} ?{_TOKENS}\b|\b(?:successi|complicazioni)\b"
    r"|\b(?:estrazione|rischio|tiro|pericolo|difficolta|totale) \d"
)
_SOME_DICE = r"[\dli]* ?d ?(?:\d+|f\b|%)"
_REST_OF_A_SUM = r"(?>\S| (?=[-+×÷)])|(?<=[-+×÷]) )*"
RESULT_IN_WORDS = "|".join(
    [
        rf"\b{_SOME_DICE}{_REST_OF_A_SUM},? ottenendo:? [-+(~]?\d",
        rf"\b(?:estratto|ottenuto|tirato|ha in mano) (?:{_COUNT} ?{_TOKENS}|{_SOME_DICE})",
        rf"\b{_COUNT} ?success[oi],? (?:ed?|&) {_COUNT} ?{_TOKENS}",
        r"\bda \d+ (?:e \d+ casual[ei] )?contro \d",
        r"\bverdi(?: \d)+ contro viola \d",
        r"\bora a \d+ di stress\b",
        r"\b(?:speso|rischiato|annullato) (?:(?:sul)?l\W? ?estrazione|il rischio|il tiro) \d",
    ]
)
RESULT_AFTER_A_GOAL = (
    r"[,;.] ?(?:tota[li1]e ?[:=]? ?[-+]?\d+|-?\d+ success[oi]|la prova (?:riesce|fallisce))"
    r"\b(?! (?!per\b|sulla chiamata\b)[a-z])"
)
ONE_THING_MORE = (
    r"\bed? (?:-?\d|la (?:prova|distanza)\b|muore\b|al limite\b|l'aiuto di\b)"
    r"|(?:^|\bed? )uno sforzo$|^l'aiuto di\b|\b\d+ (?:verd[ei]|viola) in piu\b"
    r"|\btirato un \d|\b(?:esce di|torna in) scena\b"
)
