<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:media="http://search.yahoo.com/mrss/">
<channel>
  <title>{{ subject.name ~ " · " if subject }}{{ site.title }}</title>
  <link>{{ origin }}{{ subject.url if subject else "/" }}</link>
  <description>{{ site.description or site.title }}</description>
  <language>{{ site.language }}</language>
  <atom:link href="{{ origin }}{{ subject.url if subject }}/feed.xml" rel="self" type="application/rss+xml"/>
  {% if posts %}
  <lastBuildDate>{{ posts | map(attribute="updated") | max | rfc822 }}</lastBuildDate>
  {% endif %}
  {% for post in posts %}
  <item>
    <title>{{ post.title }}</title>
    <link>{{ post.url | absolute }}</link>
    <guid isPermaLink="false">{{ post.guid }}</guid>
    <pubDate>{{ post.date | rfc822 }}</pubDate>
    {% for author in post.authors %}
    <dc:creator>{{ author.name }}</dc:creator>
    {% endfor %}
    {% for tag in post.tags %}
    <category>{{ tag.name }}</category>
    {% endfor %}
    {% if post.cover %}
    <media:content url="{{ post.cover | absolute }}" medium="image"/>
    {% endif %}
    {# Feed readers take a description for HTML, so it is escaped once for that and once for XML. #}
    <description>{{ post | summary | escape | forceescape }}</description>
    {% set html = post.content | body | absolute_links(post.url | absolute) %}
    <content:encoded>{{ '<div dir="rtl">' ~ html ~ '</div>' if site.language | direction == "rtl" else html }}</content:encoded>
  </item>
  {% endfor %}
</channel>
</rss>
