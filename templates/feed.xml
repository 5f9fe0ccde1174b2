<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>{{ _("Your moves") }}</title>
  <id>urn:pbp:{{ name }}</id>
  <author><name>pbp</name></author>
  <updated>{{ now.isoformat() }}</updated>
  {% for row in rows %}
  <entry>
    <id>urn:pbp:{{ row.id }}</id>
    <title>{{ row.title }}</title>
    <link href="{{ row.url }}"/>
    <updated>{{ row.since.isoformat() }}</updated>
  </entry>
  {% endfor %}
</feed>
