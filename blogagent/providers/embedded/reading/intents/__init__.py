"""Every intent that ends in tool calls, under the name that it has in requests.txt."""

from blogagent.providers.embedded.reading.intents import bulk, finding, others, people, writing

INTENTS = people.INTENTS | finding.INTENTS | writing.INTENTS | bulk.INTENTS | others.INTENTS
