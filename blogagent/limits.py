"""The stated limits. Past one, the answer is a quick refusal that names it."""

MB = 1024 * 1024

MESSAGE_CHARACTERS = 20_000
POST_BYTES = 1 * MB
JSON_BODY_BYTES = 4 * MB
IMAGE_BYTES = 20 * MB
IMAGE_PIXELS = 64_000_000
ANIMATION_PIXELS = 250_000_000  # over all its frames
RENDER_SECONDS = 4  # of processor time, for one body
IMPORT_BYTES = 2048 * MB
NEW_ROWS_PER_TURN = 1_000
LOCK_WAIT_SECONDS = 30
PAGE_SIZE = 200
MODEL_CALLS_PER_TURN = 7
REPLAYED_MESSAGES = 10
NOTES = 20  # for each person, and for the blog
NOTE_CHARACTERS = 300
RESEARCH_QUERIES = 4
RESEARCH_CHARACTERS = 300  # of a question or a query
