"""A real forum: django-machina on SQLite, served on loopback by a process of its own."""

import html
import re
import sys
from contextlib import contextmanager
from http.cookiejar import CookieJar
from itertools import count
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from pbp.engines.splitting import read_page

ACCOUNTS = ("Gwen", "Alice", "Bob", "Cyd", "Dee")
# An ordinary member, who logs in by the form.
BOT, PASSWORD = "Dicebot", "a knucklebone & a die"
POSTS_A_PAGE = 3
urlpatterns = []


class Account:
    """Somebody who is logged in, and uses the forum's own forms."""

    def __init__(self, base, name):
        self.base = base
        self.browser = build_opener(HTTPCookieProcessor(CookieJar()), ProxyHandler({}))
        self._open(f"{base}/as/{name}/")

    def start_topic(self, subject, words):
        """Give the topic's address."""
        fields = {"subject": subject, "content": words, "topic_type": 0}
        return self._send(f"{self.base}/forum/games-1/topic/create/", fields).partition("?")[0]

    def reply(self, topic, words):
        """Give the post's id."""
        landed = self._send(f"{topic}post/create/", {"subject": "Re", "content": words})
        return re.search(r"post=(\d+)", landed)[1]

    def edit(self, topic, post, words):
        self._send(f"{topic}{post}/post/update/", {"subject": "Re", "content": words})

    def delete(self, topic, post):
        self._send(f"{topic}{post}/post/delete/", {})

    def lock(self, topic):
        number = re.search(r"topic/([^/]+)/$", topic)[1]
        self._send(f"{self.base}/moderation/topic/{number}/lock/", {})

    def posts(self, topic):
        """Each post's author and words, in order."""
        found = {}
        for number in count(1):
            url = f"{topic}?page={number}"
            page = read_page(self._open(url)[1], url=url)
            found |= {post.id: (post.author, post.body) for post in page.posts}
            if number >= page.pages:
                return list(found.values())
        return []

    def _open(self, url, data=None):
        with self.browser.open(url, data) as page:
            return page.url, page.read().decode()

    def _send(self, url, fields):
        hidden = re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', self._open(url)[1])
        fields = {name: html.unescape(value) for name, value in hidden} | fields
        landed, page = self._open(url, urlencode(fields).encode())
        assert landed != url, page
        return landed


@contextmanager
def machina(folder, members_only=False):
    """Gives the forum's address."""
    from tests.support.programs import free_port, running, wait_for_port

    port = free_port()
    arguments = [str(folder), str(port), "members" if members_only else "all"]
    with running([sys.executable, "-m", "tests.support.machina", *arguments]):
        wait_for_port(port)
        yield f"http://127.0.0.1:{port}"


def _configure(folder):
    import machina
    from django.conf import settings

    apps = "forum forum_conversation forum_conversation.forum_attachments forum_feeds forum_member"
    apps += " forum_conversation.forum_polls forum_moderation forum_search forum_tracking"
    apps += " forum_permission"
    memory = {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}
    processors = [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "machina.core.context_processors.metadata",
    ]
    settings.configure(
        SECRET_KEY="guards nothing",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        LOGIN_URL="/members/enter/",
        LOGIN_REDIRECT_URL="/",
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        STATIC_URL="/static/",
        DEFAULT_AUTO_FIELD="django.db.models.AutoField",
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder}/forum"}},
        CACHES={"default": memory, "machina_attachments": memory},
        INSTALLED_APPS=[
            *(
                f"django.contrib.{name}"
                for name in ("auth", "contenttypes", "sessions", "messages")
            ),
            *("mptt", "haystack", "widget_tweaks", "machina"),
            *(f"machina.apps.{name}" for name in apps.split()),
        ],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "machina.apps.forum_permission.middleware.ForumPermissionMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "DIRS": [machina.MACHINA_MAIN_TEMPLATE_DIR, folder],
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
        HAYSTACK_CONNECTIONS={
            "default": {"ENGINE": "haystack.backends.simple_backend.SimpleEngine"}
        },
        MACHINA_TOPIC_POSTS_NUMBER_PER_PAGE=POSTS_A_PAGE,
    )


def _serve(folder, port, readers):
    import django
    import waitress

    _configure(folder)
    django.setup()
    from django.contrib.auth import login
    from django.contrib.auth.models import AnonymousUser, User
    from django.contrib.auth.views import LoginView
    from django.core.management import call_command
    from django.core.wsgi import get_wsgi_application
    from django.http import HttpResponse
    from django.urls import include, path
    from machina.apps.forum.models import Forum
    from machina.apps.forum_permission.shortcuts import assign_perm

    def log_in(request, name):
        login(request, User.objects.get(username=name))
        return HttpResponse()

    Path(folder, "enter.html").write_text(
        '<title>Log in</title><form method="post">{% csrf_token %}{{ form }}</form>'
    )
    urlpatterns.append(path("members/enter/", LoginView.as_view(template_name="enter.html")))
    urlpatterns.extend([path("as/<name>/", log_in), path("", include("machina.urls"))])
    call_command("migrate", verbosity=0)
    forum = Forum.objects.create(name="Games", type=Forum.FORUM_POST)
    bot = User.objects.create_user(BOT, password=PASSWORD)
    for permission in ("can_see_forum", "can_read_forum"):
        assign_perm(permission, bot, forum)
        if readers == "all":
            assign_perm(permission, AnonymousUser(), forum)
    for permission in ("can_reply_to_topics", "can_post_without_approval"):
        assign_perm(permission, bot, forum)
    for name in ACCOUNTS:
        User.objects.create_superuser(name)
    waitress.serve(get_wsgi_application(), host="127.0.0.1", port=port, _quiet=True)


if __name__ == "__main__":
    _serve(sys.argv[1], int(sys.argv[2]), sys.argv[3])
