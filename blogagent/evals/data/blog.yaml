# The throwaway blog. Ids follow the order here.
# A date is [years ago, month, day] or a number of days ago, so that the blog is the same age on any day.
title: The Allotment Kitchen
people:
  - {name: Helen Marsh, email: helen@example.com, bio: Started the blog from a shed in Leeds.}
  - {name: Daniel Okafor, email: daniel@example.com, role: admin, bio: Keeps the site running.}
  - {name: Priya Nair, email: priya.n@example.com, role: editor, bio: Edits everything and bakes at weekends.}
  - {name: Sam Whitlock, email: whitlock@example.com, bio: Grows vegetables on heavy clay.}
  - {name: Sam Ortega, email: ortega@example.com, bio: Eats his way around Europe.}
  - {name: Marta Kowalska, email: mk@example.com, bio: Former pastry chef from Gdansk.}
  - {name: Tom Becker, email: tbecker@example.com, role: contributor}
  - {name: Yuki Tanaka, email: yuki@example.com, bio: Writes about pickles and knives.}
  - {name: Y. Tanaka, email: yt.old@example.com}
# author, date, status, tags, title, body
posts:
  - [1, [3, 2, 6], published, [news], Welcome to the plot, "We grow it, cook it and write it down. Subscribers recieve a letter every month."]
  - [4, [3, 4, 18], published, [garden, howto], Building raised beds, "Use untreated larch. Fill the beds with topsoil and compost, then let them settle."]
  - [6, [3, 6, 9], published, [recipes, baking], Rye sourdough for beginners, "Feed the starter the night before. Bake at 450 F until the loaf sounds hollow."]
  - [9, [3, 9, 21], published, [recipes, legacy], Quick cucumber pickles, "Salt the slices, squeeze them dry and cover them with rice vinegar."]
  - [5, [3, 11, 3], published, [travel, legacy], A weekend in Lisbon, "Start at the market, eat sardines for lunch and take the tram home."]
  - [3, [2, 1, 15], published, [recipes], Weeknight dal, "Simmer red lentils with turmeric. Finish with cumin fried in ghee."]
  - [4, [2, 3, 11], published, [garden, guides], Winning the war on slugs, "Copper tape does little. Go out after dark with a torch and a bucket."]
  - [6, [2, 4, 2], published, [recipes, baking], Easter babka, "A rich dough needs a slow rise. Glaze it while it is still warm."]
  - [9, [2, 5, 27], published, [reviews, legacy], Three whetstones compared, "The cheapest stone dished within a month. The middle one is the one to buy."]
  - [2, [2, 7, 8], published, [news], About the server outage, "A full disk took the site down. You may recieve some emails twice."]
  - [5, [2, 8, 19], published, [travel], Street food in Palermo, "Chickpea fritters in a soft roll are the best lunch in the city."]
  - [6, [2, 10, 14], published, [recipes], Plum dumplings, "Wrap each plum in potato dough and boil it until it floats."]
  - [1, [2, 12, 12], published, [], Notes from a wet winter, "The lower path flooded twice and the leeks did not mind at all."]
  - [4, [1, 1, 23], published, [garden, howto], Pruning apple trees, "Take out dead and crossing branches first. Stop sooner than you want to."]
  - [6, [1, 2, 17], published, [recipes, baking], Lemon drizzle cake, "Beat butter and sugar until pale. Bake for forty minutes, then pour the syrup over."]
  - [3, [1, 3, 14], published, [reviews], Cast iron pans on test, "We did not recieve any of these pans for free. The heaviest one seared best."]
  - [8, [1, 4, 10], published, [recipes, guides], Making miso at home, "Mash soy beans with koji and salt. Then wait until autumn."]
  - [4, [1, 5, 20], published, [garden], Tomatoes without a greenhouse, "Choose a bush variety, a south wall and plenty of compost."]
  - [6, [1, 6, 16], published, [recipes], Cold beetroot soup, "Grate the beetroot into kefir and add far more dill than seems wise."]
  - [5, [1, 9, 5], published, [travel, reviews], The night train to Vienna, "The bunks are narrow, but you recieve a decent breakfast."]
  - [3, [1, 11, 12], published, [], Why we dropped comments, "Moderating took longer than writing. Send us a letter instead."]
  - [8, 70, published, [reviews], A knife for small hands, "A short blade and a slim handle make chopping far less tiring."]
  - [6, 38, published, [recipes, baking], Poppy seed rolls, "Grind the seeds twice and sweeten them with honey."]
  - [4, 4, published, [garden], Saving your own seed, "Dry the pods indoors. Label every envelope, and put the husks on the compost."]
  - [3, 20, draft, [recipes], Pumpkin curry, "Roast the pumpkin first, so that it keeps its shape in the sauce."]
  - [6, 16, draft, [baking], Gingerbread that keeps, "Honey and rye flour make a dough that improves for weeks."]
  - [6, 11, draft, [], Pierogi with wild mushrooms, "Soak the mushrooms overnight and keep the water for soup."]
  - [1, 9, draft, [news], Open day announcement, "Come and see the plot. There will be tea, cake and spare seedlings."]
  - [7, 2, draft, [garden], Keeping bees on a roof, "Ask the neighbours first. Then check that the roof can bear a full hive."]
  - [8, -12, scheduled, [recipes], Kimchi in small batches, "One cabbage fills one jar. Leave room for the brine to rise."]
  - [5, [1, 7, 22], trashed, [travel], Ferry food ranked, "Bring sandwiches. That is the whole ranking."]
  - [1, [1, 10, 8], private, [], Rota for watering, "Helen takes weekdays and Daniel takes weekends."]
submitted: 29
