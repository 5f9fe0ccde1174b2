"""A mail's content, and rendering it as the text, HTML and headers that are sent."""

import quopri
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.header import Header
from email.message import Message
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.policy import compat32
from email.utils import format_datetime, formataddr, parseaddr

from jinja2 import Environment, FileSystemLoader, pass_context, select_autoescape
from jinja2.runtime import Context

from pbp.language import ENGLISH, Language
from pbp.messages import message
from pbp.settings import Settings
from pbp.template_folder import TEMPLATES

# Every mail begins so, which is how a reply's quote is known when it has no quote marks.
MARK = "⬡ pbp ⬡"


@pass_context
def _worded(context: Context, value: object) -> object:
    return context["letter"].language.word(value)


_JINJA = Environment(
    loader=FileSystemLoader(TEMPLATES / "mail"),
    autoescape=select_autoescape(["html"]),
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    finalize=_worded,
)
_JINJA.globals["says"] = {
    "reply": message("Or reply, with each command at the start of its own line."),
    "write": message("Or write to this game, with each command at the start of its own line."),
    "the_rest": message("The rest is your post."),
    "unsubscribe": message("Stop all mail from here"),
}
# The newer policies encode any token of 78 characters or more, which breaks links in headers.
_WIRE = compat32.clone(linesep="\r\n", max_line_length=0)


@dataclass
class Section:
    title: str = ""
    lines: list[str] = field(default_factory=list)
    # Somebody's own words, as they wrote them and as HTML.
    prose: str = ""
    prose_html: str = ""
    link: str = ""
    link_words: str = ""
    commands: list[str] = field(default_factory=list)
    # Where this section's commands go, if not to the mail's own reply address.
    reply_to: str = ""

    @property
    def write_to(self) -> str:
        return message(
            "Or write to {address}, with each command at the start of its own line.",
            address=self.reply_to,
        )


@dataclass(frozen=True)
class Enclosure:
    """A text file that is attached to a mail."""

    name: str
    text: str


@dataclass
class Letter:
    to: str
    subject: str
    sections: list[Section]
    thread_id: str = ""
    reply_to: str = ""
    unsubscribe: str = ""
    in_reply_to: str = ""
    language: Language = ENGLISH
    enclosure: Enclosure | None = None


def domain(settings: Settings) -> str:
    return parseaddr(settings.mail_from)[1].rpartition("@")[2]


def reply_address(settings: Settings, token: str) -> str:
    local, _, host = parseaddr(settings.reply_address)[1].rpartition("@")
    return f"{local.partition('+')[0]}+{token}@{host}"


def as_text(letter: Letter) -> str:
    return _JINJA.get_template("letter.txt").render(letter=letter, mark=MARK)


def on_the_wire(letter: Letter, settings: Settings, message_id: str, now: int) -> bytes:
    mail: Message = MIMEMultipart("alternative", boundary=f"=_{message_id}")
    for name, subtype in (("letter.txt", "plain"), ("letter.html", "html")):
        text = _JINJA.get_template(name).render(letter=letter, mark=MARK)
        part = Message()
        part["Content-Type"] = f"text/{subtype}; charset=utf-8"
        part["Content-Transfer-Encoding"] = "quoted-printable"
        part.set_payload(quopri.encodestring(text.encode()).decode())
        mail.attach(part)
    if letter.enclosure:
        file = MIMEText(letter.enclosure.text, "plain", "utf-8")
        file.add_header("Content-Disposition", "attachment", filename=letter.enclosure.name)
        mail = MIMEMultipart("mixed", f"=_mixed_{message_id}", [mail, file])
    subject = " ".join(letter.language.word(letter.subject).split())
    # Text that looks like an encoded word must be encoded, or a reader would decode it.
    plain = subject.isascii() and "=?" not in subject
    game = f"<thread-{letter.thread_id}@{domain(settings)}>" if letter.thread_id else ""
    headers = {
        "From": formataddr(parseaddr(settings.mail_from)),
        "To": letter.to,
        "Subject": subject if plain else Header(subject, "utf-8", header_name="Subject"),
        "Date": format_datetime(datetime.fromtimestamp(now, UTC)),
        "Message-ID": f"<{message_id}@{domain(settings)}>",
        "Reply-To": letter.reply_to,
        "In-Reply-To": letter.in_reply_to or game,
        "References": f"{game} {letter.in_reply_to}".strip(),
        "Auto-Submitted": "auto-replied" if letter.in_reply_to else "auto-generated",
        "X-Auto-Response-Suppress": "All",
        "List-Unsubscribe": letter.unsubscribe and f"<{letter.unsubscribe}>",
        "List-Unsubscribe-Post": letter.unsubscribe and "List-Unsubscribe=One-Click",
    }
    for name, value in headers.items():
        if value:
            mail[name] = value.encode(linesep="\r\n") if isinstance(value, Header) else value
    return mail.as_bytes(policy=_WIRE)
