"""Reading the web. Nothing here can reach the blog: it is given a question and returns checked findings."""
