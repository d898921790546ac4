ARTICLE_URL = "{date:%Y}/{slug}/"
