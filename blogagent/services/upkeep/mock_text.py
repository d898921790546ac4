"""Made-up people, and filler articles that read like a blog."""

from collections.abc import Iterator
from itertools import product
from random import Random

_FIRST_NAMES = (
    "Aisha Alvaro Amara Anders Anika Bianca Bruno Callum Carmen Chidi Dalia Declan Dmitri Elif Emeka Esther "
    "Farid Fiona Gareth Greta Hamid Hiroshi Imogen Ingrid Isaac Jamal Joanna Kavya Kenji Lars Leila Lucia "
    "Malik Mateo Mei Nadia Niamh Nikhil Olga Oscar Pablo Petra Rafael Rohan Selma Stefan Thandi Vera Xavier "
    "Zara"
)
_LAST_NAMES = (
    "Abbott Adeyemi Almeida Andersen Banerjee Bergstrom Bianchi Castillo Chowdhury Dalton Demir Dubois "
    "Eriksen Farouk Ferreira Fitzgerald Gallagher Gupta Haddad Hoffmann Ibrahim Ivanova Jansen Kaplan "
    "Kimura Laurent Lindqvist Macleod Mensah Moreau Mwangi Nakamura Navarro Nguyen Novak Osei Papadakis "
    "Petrov Quinn Rahman Romano Sandoval Schneider Sorensen Thornton Varga Vasquez Watanabe Yilmaz Zhang"
)
_JOBS = "Architect Baker Carpenter Designer Engineer Florist Librarian Nurse Photographer Teacher Translator"
_CITIES = "Accra Auckland Bergen Bristol Chennai Cork Krakow Lima Lyon Montreal Nairobi Osaka Porto Seattle"
_SUBJECTS = {
    "food": "sourdough baking, fermenting, weeknight cooking, coffee roasting, batch cooking",
    "travel": "slow travel, travel by night train, island hopping, packing light, winter hiking, cycling",
    "technology": "code review, self-hosting, database tuning, automated testing, accessibility",
    "work": "remote work, mentoring, public speaking, freelancing, hiring, time tracking",
    "garden": "composting, balcony gardening, seed saving, beekeeping, pruning, rainwater harvesting",
    "culture": "film photography, letterpress printing, bookbinding, street sketching, pottery",
    "health": "trail running, cold-water swimming, strength training, meditation, daily walking",
    "money": "budgeting, index investing, buying second-hand, saving for a house, pricing your work",
}
TAGS = list(_SUBJECTS)
SUBJECTS = ", ".join(_SUBJECTS.values()).split(", ")
_TITLES = (
    "A beginner's guide to {subject}",
    "What {n} months of {subject} taught me",
    "{n} mistakes to avoid in {subject}",
    "The case for {subject}",
    "Why I came back to {subject}",
    "Notes on {subject}, {n} weeks in",
    "{n} questions about {subject}, answered",
    "Making time for {subject}",
    "{Subject} on a small budget",
    "{Subject} in {n} simple steps",
    "The quiet pleasure of {subject}",
    "How we got better at {subject}",
)
_OPENINGS = (
    "I put off {subject} for years, sure that it needed more time than I had.",
    "A friend talked me into {subject} last spring, and I have not stopped since.",
    "Most advice on {subject} assumes that you already know what you are doing.",
    "Readers ask about {subject} more than about anything else, so here is what I know.",
    "My first attempt at {subject} went badly, and that turned out to be useful.",
)
_HEADINGS = (
    "Where to start",
    "What went wrong",
    "What made the difference",
    "What it costs",
    "Keeping at it",
)
_SENTENCES = (
    "The first {n} days are the hardest, mostly because everything is unfamiliar.",
    "A notebook helped more than any piece of equipment.",
    "It pays to change one thing at a time and see what happens.",
    "People who are good at {subject} are usually glad to be asked about it.",
    "Half an hour twice a week beats a whole weekend once a month.",
    "I spent too much at the start, and use almost none of it now.",
    "Progress came in jumps, with long flat stretches in between.",
    "The boring basics of {subject} account for most of the results.",
    "When something fails, the cause is nearly always hurry.",
    "Comparing notes with a neighbour saved me about {n} weeks.",
    "There is a point at which reading more stops helping.",
    "A fixed routine took the daily decision out of it.",
    "I still get it wrong about one time in {n}.",
    "None of this is new, but I had to find it out for myself.",
)
_TIPS = (
    "Start small",
    "Borrow before you buy",
    "Write down what you try",
    "Ask early",
    "Stop while it is fun",
)


def people(random: Random) -> Iterator[tuple[str, str]]:
    """Names and bios without end. No name comes again until all have been used."""
    names = list(product(_FIRST_NAMES.split(), _LAST_NAMES.split()))
    while True:
        random.shuffle(names)
        for first, last in names:
            job, city = random.choice(_JOBS.split()), random.choice(_CITIES.split())
            yield f"{first} {last}", f"{job} in {city}. Writes about {random.choice(TAGS)}."


def article(random: Random) -> tuple[str, str, str]:
    """A title, a Markdown body and a tag."""
    tag = random.choice(TAGS)
    subject = random.choice(_SUBJECTS[tag].split(", "))
    words = {"subject": subject, "Subject": subject.capitalize(), "n": random.randint(3, 12)}
    sentences = random.sample(_SENTENCES, 11)
    first, second = random.sample(_HEADINGS, 2)
    blocks = [
        " ".join([random.choice(_OPENINGS), *sentences[:3]]),
        f"## {first}",
        " ".join(sentences[3:7]),
        "\n".join(f"- {tip}" for tip in random.sample(_TIPS, 3)),
        f"## {second}",
        " ".join(sentences[7:]),
    ]
    return random.choice(_TITLES).format(**words), "\n\n".join(blocks).format(**words) + "\n", tag
