"""The stated limits. Past one, the answer is a quick refusal that names it."""

MB = 1024 * 1024

MESSAGE_CHARACTERS = 20_000
POST_BYTES = 1 * MB
JSON_BODY_BYTES = 4 * MB
IMAGE_BYTES = 20 * MB  # of a linked file too
IMAGE_PIXELS = 64_000_000
ANIMATION_PIXELS = 250_000_000  # over all its frames
ADDRESS_BYTES = 2_000
MENU_LINKS = 20
MENU_LABEL_CHARACTERS = 60
RENDER_SECONDS = 4  # of processor time, for one body
IMPORT_BYTES = 2048 * MB
NEW_ROWS_PER_TURN = 1_000
LOCK_WAIT_SECONDS = 30
PREVIEW_CHARACTERS = 200_000  # that a model wrote, in one preview
PAGE_SIZE = 200
QUESTION_CHARACTERS = 1_000
QUESTION_RESULTS = 50
SEARCH_CHARACTERS = 1_000
SEARCH_TERMS = 100
MODEL_CALLS_PER_TURN = 7
REPLAYED_MESSAGES = 10
NOTES = 20  # for each person, and for the blog
NOTE_CHARACTERS = 300
RESEARCH_QUERIES = 4
RESEARCH_CHARACTERS = 300  # of a question or a query
READER_STEPS = 4
RESEARCH_SEARCHES = 8
RESEARCH_PAGES = 8
FETCH_BYTES = 3 * MB
FETCH_SECONDS = 15
IMAGE_FETCH_SECONDS = 60
JOB_CRASHES = 5  # in a row, without getting further
JOB_DAYS = 30  # that a finished job is listed
SYSTEM_JOBS_KEPT = 3  # finished ones, of each kind
