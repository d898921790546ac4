"""A web on loopback: one server that plays SearXNG, Wikipedia and the pages."""

from urllib.parse import parse_qs, urlsplit

from tests.support.loopback import Loopback, Response

DANCE = "Honey bees tell each other where flowers are by means of the waggle dance."
FRISCH = "Karl von Frisch decoded the dance and shared the Nobel Prize in 1973."
WINTER = "In winter the bees form a cluster and shiver to keep the queen warm."


def article(title, *paragraphs, encoding="utf-8", head=""):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    html = (
        f"<html><head>{head}<title>{title}</title></head><body><nav><a href='/'>Home page</a></nav>"
        f"<article>{body}</article><footer>Cookie settings</footer></body></html>"
    )
    return Response(html.encode(encoding), content_type="text/html")


class Web(Loopback):
    def __init__(self):
        super().__init__(self._answer)
        self.pages = {
            "/dance": article("The waggle dance", DANCE, FRISCH),
            "/wiki/Honey_bee": article("Honey bee", WINTER),
        }
        self.hits = ["/dance"]
        self.articles = ["Honey bee"]
        self.down = False

    @property
    def settings(self):
        """With these, research reaches this server and no other."""
        return {"search_url": self.url, "wikipedia_url": self.url, "fetch_allow": urlsplit(self.url).netloc}

    @property
    def queries(self):
        asked = [urlsplit(request.path) for request in self.requests]
        return [parse_qs(url.query)["q"][0] for url in asked if url.path == "/search"]

    def _answer(self, request):
        path = urlsplit(request.path).path
        if self.down:
            return Response(cut_at=0)
        if path in self.pages:
            return self.pages[path]
        if path == "/search":
            return Response({"results": [{"url": self.url + hit, "title": hit} for hit in self.hits]})
        if path == "/w/api.php":
            return Response({"query": {"search": [{"title": title} for title in self.articles]}})
        return Response(status=404)
