"""Files, dates, front matter and HTML, which several sources share."""
