"""What readers get: the blog's settings, public pages, images, share links and redirects."""
