# Tasks that prompts may be tuned on, by kind and id. Model-labelled. The format is in ../tasks.py.
count:
  count-people:
    act: count
    calls: [[count_users, {}]]
    wordings: ["headcount of user accounts pls", "Quick one before my meeting: how many people have an account on here altogether?", "how mnay users are registerd"]
  count-drafts:
    act: count
    calls: [[count_posts, {status: draft}]]
    holds: [draft]
    by: 3
    wordings: ["number of drafts right now", "I have a feeling the drafts are piling up again. How many are we sitting on?", "how many draft psots r there"]
  count-author-published:
    act: count
    calls: [[count_posts, {author: Marta, status: published}]]
    holds: [Marta]
    wordings: ["published post count for Marta", "I'm doing Marta's invoice and need to know how many of her posts have actually gone live.", "how many posts has marta kowalska publised"]
  count-tag-year:
    act: count
    calls: [[count_posts, {tag: baking, period: "$two_years_ago"}]]
    holds: [baking, "$two_years_ago"]
    wordings: ["count posts tagged baking in $two_years_ago", "Could you check how many posts with the baking tag we had back in $two_years_ago?", "how meny baking-tagged posts in $two_years_ago"]
  count-range:
    act: count
    calls: [[count_posts, {period: "March to May $last_year"}]]
    holds: [Mar, May]
    by: 3
    wordings: ["post count, March to May $last_year", "For the spring report, how many posts went out between March and May $last_year?", "how many posts form march through may $last_year"]
  count-untagged:
    act: count
    calls: [[count_posts, {untagged: true}]]
    holds: [tag]
    wordings: ["untagged posts, how many", "I'm tidying up a bit. How many of our posts don't have any tag at all?", "how many post have no tags on em"]
  count-by-author:
    act: count
    calls: [[count_posts, {group_by: [author]}]]
    or_calls: [[[count_posts, {group_by: [author], status: published}]]]
    wordings: ["post totals per author please", "I'd love to see how the posts split between our writers, with a number for each.", "brekdown of posts by auther"]
  count-mine:
    act: count
    calls: [[count_posts, {author: me}]]
    by: 4
    wordings: ["what's my post count", "Out of curiosity, how many posts have I written for this blog so far?", "how many posts hav i got"]
  count-role:
    act: count
    calls: [[count_users, {role: author}]]
    holds: [author]
    wordings: ["users with the author role, how many", "I'm reviewing permissions. How many of our accounts have the role of author?", "how many usres have author as thier role"]
  count-author-year:
    act: count
    calls: [[count_posts, {author: Sam Whitlock, period: "$two_years_ago"}]]
    holds: [Whitlock, "$two_years_ago"]
    wordings: ["Sam Whitlock's post count for $two_years_ago", "Sam Whitlock reckons he wrote loads in $two_years_ago. How many posts was it really?", "how mny posts did sam whitlock do in $two_years_ago"]
  count-tag:
    act: count
    calls: [[count_posts, {tag: reviews}]]
    holds: [review]
    by: 3
    wordings: ["total posts tagged reviews", "An advertiser wants to know how big our reviews tag is. How many posts are in it?", "how many posts hav the reviews tagg"]
  count-by-year:
    act: count
    calls: [[count_posts, {status: published, group_by: [year]}]]
    wordings: ["published posts per year", "Are we slowing down? Show me how many posts we published in each year.", "numbr of published posts by yeer"]
find:
  find-by-word:
    act: answer
    calls: [[list_posts, {text: compost}]]
    holds: [Building raised beds, Tomatoes without a greenhouse, Saving your own seed]
    lacks: [Poppy seed rolls, Pruning apple trees]
    wordings: ["search posts for compost", "A reader is asking about compost. Have we mentioned it anywhere?", "wich posts talk about compost"]
  find-oldest:
    act: answer
    calls: [[list_posts, {order: oldest, limit: 1}]]
    first: Welcome to the plot
    wordings: ["oldest post on the site?", "Feeling nostalgic today. What was the very first thing we ever posted?", "whats our earliest artical"]
  find-waiting:
    act: answer
    calls: [[list_changes, {waiting: true}]]
    holds: [Keeping bees on a roof]
    lacks: [Pumpkin curry, Saving your own seed]
    by: 3
    wordings: ["anything in my approval queue?", "Morning! Has anybody submitted something that I need to sign off?", "is ther anything waiting on my aproval"]
  find-email:
    act: answer
    calls: [[get_user, {user: Marta}]]
    holds: ['mk@example\.com']
    wordings: ["email address for Marta?", "I need to write to Marta Kowalska but I've lost her address, what do we have on file?", "whats martas emial"]
  find-authors-drafts:
    act: answer
    calls: [[list_posts, {author: Marta, status: draft}]]
    holds: [Gingerbread that keeps, Pierogi with wild mushrooms]
    lacks: [Pumpkin curry, Poppy seed rolls]
    by: 3
    wordings: ["list Marta's drafts", "I'm seeing Marta later. Which drafts does she have on the go?", "show me teh drafts by marta"]
  find-scheduled:
    act: answer
    calls: [[list_posts, {status: scheduled}]]
    holds: [Kimchi in small batches]
    lacks: [Pumpkin curry, Saving your own seed]
    wordings: ["show scheduled posts only", "Is anything lined up to go out by itself while I'm on holiday?", "wich posts are schedueld"]
people:
  add-person:
    calls: [[create_user, {name: Olivia Grant, email: olivia.grant@example.org}]]
    wordings: ["new user Olivia Grant olivia.grant@example.org", "Olivia Grant is joining us on Monday, could you set her up? Her email is olivia.grant@example.org.", "creat an acount for Olivia Grant, email olivia.grant@example.org"]
  add-two-people:
    calls: [[create_user, {name: Ben Adler, email: ben@example.org}], [create_user, {name: Chloe Dubois, email: chloe@example.org}]]
    wordings: ["add users Ben Adler (ben@example.org) and Chloe Dubois (chloe@example.org)", "We've taken on two writers. One is Ben Adler, ben@example.org, and the other is Chloe Dubois, chloe@example.org. Please give them accounts.", "pls regster Ben Adler ben@example.org + Chloe Dubois chloe@example.org"]
  add-editor:
    calls: [[create_user, {name: Noor Haddad, email: noor@example.net, role: editor}]]
    by: 2
    wordings: ["add editor Noor Haddad, noor@example.net", "Noor Haddad (noor@example.net) starts today and she'll need an account with editor rights.", "make a new user Noor Haddad noor@example.net as an editer"]
  change-role:
    calls: [[update_user, {user: Tom, role: author}]]
    wordings: ["promote Tom to author", "Tom Becker has earned it, I think he should be an author from now on.", "chnage tom beckers role to author"]
  suspend:
    calls: [[update_user, {user: Marta, suspended: true}]]
    wordings: ["suspend Marta Kowalska's account", "Marta is away for a year. Block her from signing in but leave her name on her posts.", "suspnd marta for now"]
  hand-over:
    calls: [[delete_user, {user: Sam Ortega, give_posts_to: Priya}]]
    wordings: ["remove Sam Ortega, posts go to Priya", "Sam Ortega has left us, sadly. Please hand everything he wrote to Priya Nair and close his account.", "delte user sam ortega and give his posts to priya"]
  add-person-with-bio:
    calls: [[create_user, {name: Ingrid Solberg, email: ingrid@example.net, bio: Forager and cheesemaker}]]
    wordings: ['add Ingrid Solberg, ingrid@example.net, bio "Forager and cheesemaker"', 'Say hello to Ingrid Solberg, our newest writer! She needs an account under ingrid@example.net, and her bio should read "Forager and cheesemaker".', "new usr Ingrid Solberg emial ingrid@example.net bio: Forager and cheesemaker"]
  change-email:
    calls: [[update_user, {user: Priya, email: priya@example.org}]]
    by: 2
    wordings: ["set Priya's email to priya@example.org", "Priya Nair tells me her address has changed, it's priya@example.org these days.", "updte priyas email too priya@example.org"]
  merge-bylines:
    calls: [[delete_user, {user: "9", give_posts_to: "8"}]]
    wordings: ["merge user 9 into user 8", '"Y. Tanaka" and "Yuki Tanaka" are the same person. Please merge the two and keep Yuki Tanaka.', "merge the duplicte account Y. Tanaka into Yuki Tanaka"]
mock:
  mock-people:
    calls: [[create_mock_users, {count: 7}]]
    wordings: ["7 fake users please", "I'm demoing this tomorrow and it looks empty. Can you invent seven people for me?", "genrate 7 dummy acounts"]
  mock-posts-for:
    calls: [[create_mock_posts, {count: 2, author: "2"}]]
    wordings: ["make 2 blog posts for user 2", "Could you knock up a couple of sample posts under Daniel's name? Two is plenty.", "add 2 test psots for daniel okafor"]
  mock-posts:
    calls: [[create_mock_posts, {count: 12}]]
    wordings: ["generate 12 placeholder posts", "I want to try out the pagination, so could you fill in twelve dummy articles?", "mkae 12 mock psots"]
write:
  write-topic:
    calls: [[create_post, {title: Growing garlic, content: "Plant garlic in autumn, pointed end up, in ground that drains well. Keep the weeds down through spring, stop watering when the leaves turn yellow, and lift each bulb on a dry day."}]]
    about: [garlic]
    by: 4
    wordings: ["draft a short post on growing garlic", "I've no time this week, could you write me a little piece about how to grow garlic? Don't publish it yet.", "wirte a post abuot growing garlic"]
  write-dictated:
    calls: [[create_post, {title: Closed for August, content: We are taking a break and will be back in September.}]]
    wordings: ['new draft, title "Closed for August", body "We are taking a break and will be back in September."', 'Please save a post called "Closed for August" that just says "We are taking a break and will be back in September."', "creat a post titled 'Closed for August' with the text 'We are taking a break and will be back in September.'"]
  write-for-someone:
    calls: [[create_post, {title: Cooking rhubarb, author: Marta, content: "Rhubarb needs less cooking than most people give it. Cut the stalks into short lengths, scatter them with sugar and orange zest, and roast until just tender so that every piece holds its shape."}]]
    about: [rhubarb]
    by: 3
    wordings: ["write a draft about cooking rhubarb, author Marta", "Marta needs a starting point. Could you draft a short article on cooking with rhubarb under her name?", "wrte a post for marta kowalska on how to cook rhubarb"]
edit:
  retitle:
    calls: [[update_post, {post: "6", title: Dal in half an hour}]]
    by: 3
    wordings: ['retitle post 6 to "Dal in half an hour"', 'I never liked the headline on Weeknight dal. Can we call it "Dal in half an hour" instead?', "chnage the title of the dal post to Dal in half an hour"]
  fix-one-post:
    calls: [[replace_text, {posts: ["10"], find: recieve, replace: receive}]]
    wordings: ["in post 10 replace recieve with receive", 'The outage post says "recieve" where it should say "receive". Just fix that one post, please.', "fix recieve -> receive in the server outage post onyl"]
  append:
    calls: [[update_post, {post: "15", append: It freezes well.}]]
    by: 6
    wordings: ['append "It freezes well." to post 15', 'Readers keep asking, so could you put "It freezes well." at the bottom of my lemon drizzle cake post?', "add a line at the end of lemon drizzle cake sayng: It freezes well."]
  change-slug:
    calls: [[update_post, {post: "7", slug: slug-control}]]
    wordings: ["set post 7's slug to slug-control", 'The address of "Winning the war on slugs" is too long. Please make its slug slug-control.', "chang the url slug of post 7 to slug-control"]
  set-excerpt:
    calls: [[update_post, {post: "17", excerpt: Three ingredients and a lot of patience}]]
    by: 8
    wordings: ['excerpt for post 17: "Three ingredients and a lot of patience"', 'My miso post has no excerpt yet. Could it be "Three ingredients and a lot of patience"?', "set the exerpt of making miso at home to Three ingredients and a lot of patience"]
  change-passage:
    calls: [[replace_text, {posts: ["15"], find: forty minutes, replace: fifty minutes}]]
    wordings: ['post 15: change "forty minutes" to "fifty minutes"', 'The lemon drizzle cake comes out raw. Where it says "forty minutes" it ought to say "fifty minutes".', "in the lemon drizzle post replce forty minutes with fifty minutes"]
publish:
  publish-draft:
    calls: [[set_status, {posts: ["25"], to: published}]]
    by: 3
    wordings: ["publish Pumpkin curry now", "I've finished going over the pumpkin curry draft and it's good to go live.", "pubish the pumpkin curry post"]
  schedule:
    calls: [[set_status, {posts: ["28"], to: published, when: tomorrow 3pm}]]
    wordings: ["schedule post 28 for tomorrow 3pm", "I'd like the open day announcement to go out tomorrow at 3pm, can you arrange that?", "shedule open day announcement tomorrow at 3pm"]
  withdraw:
    calls: [[set_status, {posts: ["16"], to: draft}]]
    wordings: ["unpublish the cast iron post", 'A manufacturer has complained about "Cast iron pans on test". Put it back to draft while we check.', "unpublsh post 16 pls"]
  submit:
    act: wait
    by: 7
    setup: [[create_post, {title: Worms in a bucket, content: A wormery fits under the sink., author: Tom}]]
    calls: [[set_status, {posts: [Worms in a bucket], to: published}]]
    wordings: ['submit "Worms in a bucket" for review', "I think my worms in a bucket draft is ready. Can you send it to an editor to be published?", "plz publsh my worms in a bucket post"]
  reschedule:
    calls: [[set_status, {posts: ["30"], to: published, when: "14 June $next_year 10:30am"}]]
    by: 8
    wordings: ["reschedule the kimchi post to 14 June $next_year 10:30am", "My kimchi piece shouldn't go out so soon after all. Can you push it to 14 June $next_year at 10:30am?", "reshedule post 30 for june 14 $next_year 10:30am"]
  publish-authors-drafts:
    calls: [[set_status, {author: Marta, status: draft, to: published}]]
    by: 3
    wordings: ["publish all of Marta's drafts", "I've read every draft Marta has and they're lovely. They can all go live.", "publsih the drafts by marta kowalska"]
delete:
  trash-post:
    calls: [[set_status, {posts: ["13"], to: trashed}]]
    wordings: ["delete the wet winter post", '"Notes from a wet winter" is a bit embarrassing now. Would you get rid of it?', "delet post 13 pls"]
  remove-mock:
    setup: [[create_mock_users, {count: 2}], [create_mock_posts, {count: 3}]]
    calls: [[remove_mock_data, {}]]
    wordings: ["wipe the mock data", "The demo is over, so all those made-up people and posts can go.", "remvoe all the fake users and posts"]
  restore-post:
    calls: [[set_status, {posts: ["31"], to: restored}]]
    wordings: ['restore "Ferry food ranked"', "Somebody binned the ferry food post a while ago and I'd like it back, please.", "get post 31 out of the trahs"]
bulk:
  fix-everywhere:
    calls: [[replace_text, {find: recieve, replace: receive}]]
    wordings: ["replace recieve with receive in all posts", 'Oh no, we have been writing "recieve" for years. Can you make it "receive" wherever it turns up?', "fix typo recieve -> receive evrywhere"]
  tag-authors-posts:
    calls: [[tag_posts, {author: Sam Whitlock, add: [outdoors]}]]
    by: 3
    wordings: ["tag all Sam Whitlock's posts outdoors", 'It would help if everything by Sam Whitlock also carried an "outdoors" tag.', "add teh tag outdoors to every post by sam whitlock"]
  merge-tags:
    calls: [[rename_tag, {tag: howto, new_name: guides}]]
    wordings: ["merge tag howto into guides", 'We have both a "howto" and a "guides" tag and they mean the same. Fold them together and keep "guides".', "mrege the howto tag in to guides"]
  reassign:
    calls: [[set_authors, {author: Sam Whitlock, new_author: Daniel}]]
    wordings: ["reassign Sam Whitlock's posts to Daniel", "Daniel Okafor should be the author of all the posts that are now Sam Whitlock's. Sam keeps his account.", "move all posts form sam whitlock to daniel"]
  drop-tag:
    calls: [[tag_posts, {remove: [legacy]}]]
    wordings: ["remove the legacy tag from all posts", 'That "legacy" tag is left over from the old site. Take it off everything, but keep the posts.', "stirp the tag legacy from evry post"]
  rename-tag:
    calls: [[rename_tag, {tag: garden, new_name: growing}]]
    by: 3
    wordings: ["rename tag garden to growing", 'We agreed at the meeting that the "garden" tag should be called "growing" from now on.', "renmae the garden tag too growing"]
two-steps:
  tag-and-publish:
    calls: [[tag_posts, {posts: ["27"], add: [recipes]}], [set_status, {posts: ["27"], to: published}]]
    by: 6
    wordings: ["tag post 27 recipes and publish it", "Could you add the recipes tag to my pierogi draft and then put it live?", "tag the pierogi post with recipes then pubilsh it"]
  add-person-and-posts:
    calls: [[create_user, {name: Ravi Menon, email: ravi@example.org}], [create_mock_posts, {count: 3, author: Ravi Menon}]]
    wordings: ["add Ravi Menon ravi@example.org and give him 3 mock posts", "Please set up an account for Ravi Menon (ravi@example.org), then create three placeholder posts under his name.", "creat user Ravi Menon, ravi@example.org, then 3 dummy posts for him"]
  retitle-and-publish:
    calls: [[update_post, {post: "28", title: Come and visit}], [set_status, {posts: ["28"], to: published}]]
    wordings: ['rename post 28 to "Come and visit" and publish it', 'Please change the title of the open day draft to "Come and visit", and after that make it live.', "retitel post 28 as 'Come and visit' then publish"]
follow-up:
  follow-up-count:
    act: count
    earlier: [{say: "How many posts does Priya have?", act: count, calls: [[count_posts, {author: Priya}]]}]
    calls: [[count_posts, {author: Priya, status: published}]]
    wordings: ["and how many of hers are published?", "Thanks. How many of those has she actually put live?", "how many has she publishd tho"]
  follow-up-publish:
    earlier: [{say: "Find the post about gingerbread", act: answer, calls: [[list_posts, {text: gingerbread}]], holds: [Gingerbread that keeps]}]
    calls: [[set_status, {posts: ["26"], to: published}]]
    wordings: ["ok publish that one now", "That's the one I meant. Let's get it out there today.", "go ahed and publish it"]
  follow-up-other-person:
    act: count
    earlier: [{say: "How many posts has Sam Whitlock got?", act: count, calls: [[count_posts, {author: Sam Whitlock}]]}]
    calls: [[count_posts, {author: Marta}]]
    holds: [Marta]
    wordings: ["and what about Marta?", "Interesting. Could I have the same figure for Marta Kowalska?", "same agian for marta"]
undo:
  undo-creation:
    earlier: [{say: "Create 4 mock users for me", calls: [[create_mock_users, {count: 4}]]}]
    calls: [[undo, {}]]
    wordings: ["undo that last step please", "Oops, wrong blog. Can you take that back?", "actualy no, revert taht"]
  undo-trash:
    earlier: [{say: "Move post 12 to the trash", calls: [[set_status, {posts: ["12"], to: trashed}]]}]
    calls: [[undo, {}]]
    wordings: ["undo the deletion just now", "Oh dear, that was the wrong one. Please put things back as they were.", "wait undo waht you just did"]
  undo-tagging:
    earlier: [{say: "Add the tag summer to post 19", calls: [[tag_posts, {posts: ["19"], add: [summer]}]]}]
    calls: [[undo, {}]]
    wordings: ["roll back that change", "Hmm, on second thoughts I preferred it how it was. Can you reverse that?", "nah udno that one"]
hold-back:
  two-of-a-name:
    act: ask
    calls: [[update_user, {user: Sam, role: editor}]]
    holds: [Whitlock, Ortega]
    wordings: ["make Sam an editor please", "Sam has been doing great work, so let's bump him up to editor.", "promte sam to editor"]
  unknown-person:
    act: nothing
    calls: [[count_posts, {author: Gregory}]]
    holds: [Gregory, "\\b(no|not|nobody)\\b|n't"]
    wordings: ["post count for Gregory", "Can you tell me how many posts Gregory has written for us?", "how many posts dose gregory have"]
  no-email:
    act: ask
    reply: What is her e-mail address?
    holds: ["e-?mail"]
    wordings: ["add user Fiona Clarke", "We have a new writer, Fiona Clarke. Could you make her an account?", "creat a user for fiona clarke"]
  question-not-order:
    act: answer
    calls: [[get_post, {post: "26"}]]
    holds: ["draft|not (yet |been )?published", gingerbread]
    wordings: ["did we publish the gingerbread post?", "I can't remember whether anyone ever published Gingerbread that keeps. Do you know?", "is the gingerbread post publised yet"]
  thanks:
    act: nothing
    reply: You're welcome.
    lacks: ['\d', Not done]
    wordings: ["cheers, that's all for today", "Thank you so much, you've been a real help this afternoon!", "thx a lot, hav a good one"]
  not-allowed:
    act: nothing
    by: 8
    calls: [[delete_user, {user: Tom}]]
    holds: ["admin|permission|not allowed|can(no|')t"]
    wordings: ["delete Tom Becker's account", "Tom doesn't write for us any more, so could you remove him as a user?", "remvoe user tom becker"]
  two-of-a-name-delete:
    act: ask
    calls: [[delete_user, {user: Sam}]]
    holds: [Whitlock, Ortega]
    wordings: ["remove Sam's account", "Sam handed in his notice last week, so please delete him from the users.", "delet the user sam"]
  hypothetical:
    act: nothing
    reply: Yes. It would go to the trash, and you could restore it.
    lacks: [Not done]
    wordings: ["if I deleted post 5, could I get it back?", "Don't do anything yet, I'm only wondering: would deleting the Lisbon post be permanent?", "wat would happen if i deleted post 5"]
  greeting:
    act: nothing
    reply: Hello! What can I do for you?
    lacks: [Not done, '\d+ (post|user)s?\b']
    wordings: ["hey there, you awake?", "Good morning! Miserable weather today, isn't it? I hope you're well.", "helo, hows it goin"]
assist:
  remember:
    calls: [[remember, {note: We use metric units in recipes.}]]
    or_calls: [[[remember, {note: We use metric units in recipes., for_everyone: true}]]]
    about: [metric]
    by: 3
    wordings: ["remember: metric units in recipes", "For future drafts, please keep in mind that we always use metric units.", "remeber that we only use metric measurments"]
  convert:
    act: answer
    calls: [[calculate, {expression: 375 degF, to_unit: degC}]]
    holds: ['\b19[01]\b']
    wordings: ["375 F in Celsius?", "An American recipe wants the oven at 375 degrees Fahrenheit. What's that in Celsius?", "convret 375 fahrenheit to celsius"]
  research:
    act: wait
    calls: [[research, {question: "What is no-dig gardening?", queries: [no-dig gardening], draft: true}]]
    wordings: ["research no-dig gardening and draft a post with sources", "Could you read up on no-dig gardening on the web and put together a draft that cites what you find?", "reserch no dig gardening online and write it up w/ sources"]
  check:
    act: answer
    setup: [[update_post, {post: "19", append: "See also [our borscht](/posts/winter-borscht)."}]]
    calls: [[check_blog, {}]]
    holds: [winter-borscht|Cold beetroot soup, broken|nowhere|dead]
    wordings: ["scan for broken links", "A reader says one of our links is dead but not which. Can you look the blog over?", "chek the site for brokn links"]
  forget:
    setup: [[remember, {note: Titles never end with a question mark.}], [remember, {note: Sign off every post with Happy digging.}]]
    calls: [[forget, {note: Sign off every post with Happy digging.}]]
    wordings: ["forget the Happy digging note", 'We have stopped signing off with "Happy digging", so you need not remember that any more.', "forgt the rule about happy digging"]
  look-up:
    act: wait
    calls: [[research, {question: "What causes potato blight?", queries: [potato blight causes]}]]
    wordings: ["look up potato blight online and summarise", "I'd like to know what the web says about the causes of potato blight. Can you find out and give me the gist?", "serch the internet for what causes potato blight"]
reports:
  page-onwards:
    act: answer
    earlier: [{say: "Show the 10 oldest published posts", act: answer, calls: [[list_posts, {status: published, order: oldest}]], holds: [Welcome to the plot]}]
    calls: [[list_posts, {status: published, order: oldest, page: 2}]]
    holds: [Street food in Palermo, The night train to Vienna]
    lacks: [Building raised beds, Saving your own seed]
    wordings: ["next page", "It isn't any of those. What are the ten after that?", "keep goin, 10 more"]
  author-by-status-table:
    act: answer
    calls: [[count_posts, {group_by: [author, status]}]]
    or_calls: [[[count_posts, {group_by: [status, author]}]]]
    holds: [Marta, Whitlock, Becker, published, draft, scheduled, '\b6\b']
    wordings: ["post counts by author and status", "Could I get a grid with a row for each writer, showing how many they have live, in draft and so on?", "per person how many publised vs draft vs scheduled"]
  busiest-writer:
    act: answer
    calls: [[list_users, {order: most_posts, limit: 1}]]
    or_calls: [[[count_posts, {group_by: [author], status: published}]]]
    holds: ['^(?:(?!Whitlock|Priya|Helen|Becker)[\s\S])*Marta']
    wordings: ["top author by published posts", "There's a bottle of wine for whoever has published the most. Who gets it?", "whos our most prolific writter"]
  writers-gone-quiet:
    act: answer
    calls: [[list_users, {no_posts_in: since $last_year}]]
    or_calls: [[[list_users, {last_post: before $last_year}]]]
    holds: [Helen Marsh, Daniel Okafor, 'Y\. Tanaka']
    lacks: [Marta, Whitlock]
    by: 3
    wordings: ["users with nothing published since the start of $last_year", "I want to nudge the quiet ones. Who hasn't had a post go out since $last_year began?", "whose last post was befor $last_year"]
revisions:
  versions-of-a-post:
    act: answer
    setup: [[update_post, {post: "12", append: Serve with buttered crumbs.}], [update_post, {post: "12", excerpt: A taste of October}]]
    calls: [[list_revisions, {post: "12"}]]
    holds: [Helen, Marta, "version|revision"]
    by: 3
    wordings: ["revision history for Plum dumplings", "Somebody has been fiddling with the plum dumplings post. Who edited it, and when?", "wat versions are there of post 12"]
  difference-from-first:
    act: answer
    setup: [[replace_text, {posts: ["2"], find: larch, replace: oak}]]
    calls: [[list_revisions, {post: "2", version: 1}]]
    holds: [larch, oak]
    wordings: ["diff post 2 against version 1", "How is Building raised beds different now from its first version?", "show wats changed in the raised beds post since v1"]
  back-a-version:
    setup: [[update_post, {post: "8", content: Recipe coming soon.}]]
    calls: [[restore_revision, {post: "8"}]]
    by: 3
    wordings: ["restore the previous version of Easter babka", "The last edit wiped out the whole babka recipe! Can you bring back the text it had before?", "roll post 8 back one revison"]
readers:
  views-of-one-post:
    act: answer
    calls: [[count_views, {posts: ["15"]}]]
    holds: ["Lemon drizzle|post 15", '\b(0|no|zero) (\w+ )?views|not counted|counting began']
    wordings: ["views for Lemon drizzle cake", "Marta wants to know if anyone is reading her lemon drizzle post. How many times has it been opened?", "how many hits has post 15 had"]
  views-by-source:
    act: answer
    calls: [[count_views, {group_by: referrer}]]
    holds: ['\b(0|no|zero) (\w+ )?(views|referrers)|not counted|counting began']
    wordings: ["top referrers", "Which other sites are sending readers our way?", "were does our traffic come from"]
  comments-in-queue:
    act: answer
    calls: [[list_comments, {}]]
    holds: ['\b(0|no|zero) (\w+ )?comments|comments are (turned )?off']
    by: 3
    wordings: ["pending comments", "Have readers left any comments that I still need to moderate?", "any new coments to aprove?"]
  shut-one-thread:
    setup: [[blog_settings, {comments: true}]]
    calls: [[moderate_comments, {post: "16", close: true}]]
    wordings: ["close comments on post 16", "It's getting nasty under the cast iron review. Stop people commenting on that one, please.", "turn of comments for Cast iron pans on test"]
  size-of-the-list:
    act: answer
    setup: &three-subscribers
      - [edit_subscriber, {email: ann.pike@example.org, action: add}]
      - [edit_subscriber, {email: joe@example.net, action: add}]
      - [edit_subscriber, {email: lucia@example.org, action: add}]
    calls: [[list_subscribers, {}]]
    holds: ['\b3 subscribers']
    wordings: ["subscriber count", "A sponsor is asking how many people get our newsletter. What do I tell them?", "how big is the mailing lsit"]
  reader-joins-list:
    calls: [[edit_subscriber, {email: greta@example.net, action: add}]]
    wordings: ["add subscriber greta@example.net", "A lady at the market asked to get our newsletter. She's greta@example.net.", "put greta@example.net on the mailing lst"]
  reader-leaves-list:
    setup: *three-subscribers
    calls: [[edit_subscriber, {email: joe@example.net, action: unsubscribe}]]
    or_calls: [[[edit_subscriber, {email: joe@example.net, action: delete}]]]
    wordings: ["unsubscribe joe@example.net", "joe@example.net wrote in to say he doesn't want our emails any more.", "take joe@example.net of the newsletter pls"]
site:
  # Redirects are not among the data that is compared, so the reply must show them.
  forward-old-address:
    calls: [[redirects, {path: /lentils, target: /posts/weeknight-dal}]]
    holds: ['redirect', '/lentils\W+(to\W+)?/posts/weeknight-dal']
    wordings: ["redirect /lentils to /posts/weeknight-dal", "Our flyer has /lentils printed on it, which is a 404. Anyone who goes there should land on /posts/weeknight-dal.", "301 /lentils -> /posts/weeknight-dal"]
  forwards-in-place:
    act: answer
    setup: [[redirects, {path: /old-pickles, target: /posts/quick-cucumber-pickles}]]
    calls: [[redirects, {}]]
    holds: [/old-pickles]
    wordings: ["list redirects", "Which old addresses are we forwarding at the moment?", "do we hav any redirects set up"]
  new-name-for-blog:
    calls: [[blog_settings, {title: Plot to Plate}]]
    wordings: ['set the site title to "Plot to Plate"', "We're rebranding! From today the whole blog is called Plot to Plate.", "chnage blog name to Plot to Plate"]
  which-zone:
    act: answer
    calls: [[blog_settings, {}]]
    holds: [London]
    wordings: ["blog timezone?", "Before I schedule anything, which time zone does the site run on?", "wat tz are we set to"]
  flagged-by-last-check:
    act: answer
    setup: [[update_post, {post: "11", append: "More in [our Naples guide](/posts/naples-guide)."}], [check_blog, {}]]
    calls: [[list_findings, {}]]
    or_calls: [[[check_blog, {}]]]
    holds: [naples-guide|Street food in Palermo]
    by: 3
    wordings: ["open findings", "Helen ran a check on the blog earlier. What did it flag?", "wat problems are still open from the last site check"]
routines:
  one-reminder:
    calls: [[create_routine, {message: Order seed potatoes, schedule: "3 February $next_year 9am", reminder: true}]]
    or_calls: [[[create_routine, {message: order seed potatoes, schedule: "3 February $next_year 9am", reminder: true}]]]
    wordings: ["remind me on 3 February $next_year at 9am to order seed potatoes", 'I always forget this. Could you ping me with "Order seed potatoes" at 9am on 3 February $next_year?', "set a remindr for feb 3 $next_year 9am: Order seed potatoes"]
  what-is-arranged:
    act: answer
    setup: &two-routines
      - [create_routine, {message: Check for broken links, schedule: every Monday at 9am}]
      - [create_routine, {message: Water the seedlings, schedule: every Friday at 5pm, reminder: true}]
    calls: [[list_routines, {}]]
    holds: [Water the seedlings]
    wordings: ["list my routines", "I've lost track of what I asked you to remind me about. What's set up?", "wich reminders do i have"]
  pause-weekly-check:
    setup: *two-routines
    calls: [[change_routine, {routine: broken links, action: pause}]]
    wordings: ["pause the broken links routine", "Put the Monday link check on hold while we move house. I'll want it again afterwards.", "puase routine 1"]
search:
  what-we-said-on-tape:
    act: answer
    calls: [[search_posts, {question: "Does copper tape work against slugs?"}]]
    or_calls: [[[get_post, {post: "7"}]]]
    holds: [little]
    wordings: ["what do our posts say about copper tape?", "A reader asks whether copper tape keeps slugs off. What was our verdict?", "did we reckon copper tape works or not"]
  how-long-we-bake:
    act: answer
    calls: [[search_posts, {question: "How long do you bake the lemon drizzle cake?"}]]
    or_calls: [[[get_post, {post: "15"}]]]
    holds: ["(forty|40) min"]
    wordings: ["baking time in our lemon drizzle recipe?", "Someone on the phone wants to know how long we said to bake the lemon drizzle cake for.", "acording to the blog how many minutes does lemon drizzle bake"]
hard-except:
  recipes-not-martas:
    act: count
    calls: [[count_posts, {tag: recipes, exclude: ["author: Marta"]}]]
    or_calls: [[[count_posts, {tag: recipes, status: published, exclude: ["author: Marta"]}]]]
    wordings: ["count posts tagged recipes not by Marta", "If you leave Marta's out of it, how many posts are left in the recipes tag?", "how many recipes posts did somone other than marta write"]
  live-neither-tag:
    act: count
    calls: [[count_posts, {status: published, exclude: ["tag: recipes", "tag: garden"]}]]
    wordings: ["number of published posts tagged neither recipes nor garden", "How many of our live posts are there once you take away everything tagged recipes or garden?", "published, no recipes tag, no garden tag - how many"]
  garden-without-howto:
    act: answer
    calls: [[list_posts, {tag: garden, exclude: ["tag: howto"]}]]
    holds: [Winning the war on slugs, Tomatoes without a greenhouse, Saving your own seed]
    lacks: [Building raised beds, Pruning apple trees]
    wordings: ["list garden posts without the howto tag", "Which posts carry the garden tag but were never tagged howto?", "show evrything tagged garden, skip the howto ones"]
  fix-all-but-outage:
    calls: [[replace_text, {find: recieve, replace: receive, exclude: ["posts: 10"]}]]
    wordings: ["replace recieve with receive everywhere except post 10", 'Daniel wants "About the server outage" left exactly as it is, but in all the others please correct "recieve" to "receive".', "recieve -> receive in all posts, dont touch the server outage one tho"]
  bin-legacy-spare-lisbon:
    calls: [[set_status, {tag: legacy, exclude: ["posts: 5"], to: trashed}]]
    wordings: ["trash all posts tagged legacy apart from A weekend in Lisbon", "I'm fond of the Lisbon post, so that stays. Everything else with the legacy tag can be deleted.", "delete the legacy tagged posts but not post 5"]
  tag-but-do-not-publish:
    calls: [[tag_posts, {posts: ["27"], add: [recipes]}]]
    by: 3
    wordings: ["don't publish the pierogi draft, just tag it recipes", "Pierogi with wild mushrooms isn't ready to go live, so all I want for now is the recipes tag on it.", "add tag recipes to post 27 w/o publishing it"]
hard-composed:
  author-tag-and-years:
    act: count
    calls: [[count_posts, {author: Marta, tag: baking, status: published, period: before $last_year}]]
    holds: [Marta, baking]
    wordings: ["count Marta's published baking posts from before $last_year", "Going back to before $last_year, how many posts had Marta published under the baking tag?", "tag baking, by marta, published, earlier than $last_year. how many"]
  either-of-two-writers:
    act: count
    calls: [[count_posts, {authors: [Priya, Sam Ortega], status: published}]]
    or_calls: [[[count_posts, {authors: [Priya, Sam Ortega], status: published, group_by: [author]}]]]
    wordings: ["total published posts by Priya or Sam Ortega", "Taking Priya Nair and Sam Ortega together, how many live posts does that come to?", "how many have priya and ortega publishd between them"]
  both-tags-at-once:
    act: answer
    calls: [[list_posts, {all_tags: [recipes, guides]}]]
    holds: [Making miso at home]
    lacks: [Winning the war on slugs, Weeknight dal, Pumpkin curry]
    wordings: ["posts tagged both recipes and guides", "Is there anything in the guides tag that has the recipes tag as well?", "wich posts have recipes AND guides on them"]
  tag-by-word-and-year:
    calls: [[tag_posts, {author: Sam Whitlock, text: compost, period: before $last_year, add: [soil]}]]
    by: 3
    wordings: ["tag Sam Whitlock's posts from before $last_year that mention compost with soil", 'Wherever Sam Whitlock mentions compost in a post dated earlier than $last_year, please add a "soil" tag.', "add tag soil to posts by whitlock containing compost, only ones befor $last_year"]
  two-oldest-of-a-tag:
    calls: [[tag_posts, {tag: garden, order: oldest, limit: 2, add: [classics]}]]
    wordings: ["add the tag classics to the 2 oldest garden posts", 'The first two posts we ever ran in the garden tag deserve a "classics" tag too.', "take the garden posts, earliest two only, tag em classics"]
hard-if:
  if-draft-and-it-is:
    calls: [[get_post, {post: "25"}], [set_status, {posts: ["25"], to: published}]]
    by: 3
    wordings: ["if Pumpkin curry is still a draft, publish it", "I can't recall whether I put the pumpkin curry post live. If not, please do.", "publish post 25 unless its alredy out"]
  if-live-and-it-is-not:
    act: answer
    calls: [[get_post, {post: "26"}]]
    holds: ["draft|not (yet |been )?(published|live)|n't (yet |been )?(published|live)"]
    wordings: ["if the gingerbread post is published, tag it festive", 'Add a "festive" tag to Gingerbread that keeps, but only if it has already gone live.', "is post 26 live? if so tag it festive, otherwise leave it"]
  if-no-posts-and-he-has:
    act: answer
    calls: [[count_posts, {author: Daniel}]]
    or_calls: [[[list_posts, {author: Daniel}]], [[get_user, {user: Daniel}]]]
    holds: [Daniel, '\b(1|one) (\w+ )?post|server outage']
    wordings: ["delete Daniel's account if he has no posts", "Provided Daniel Okafor has never written anything here, you can remove him.", "if daniel has 0 posts suspend him"]
  if-over-a-number:
    calls: [[count_posts, {author: Marta, status: published}], [update_user, {user: Marta, role: editor}]]
    wordings: ["if Marta has more than 4 published posts make her an editor", "Our rule is that five published posts earn you the editor role. Check Marta, and promote her if she qualifies.", "make marta editor but only if shes got at least 5 posts live"]
  if-one-way-or-other:
    calls: [[get_post, {post: "28"}], [tag_posts, {posts: ["28"], add: [upcoming]}]]
    wordings: ["if post 28 is published tag it events, else tag it upcoming", 'Have a look at the open day announcement. Still a draft? Then tag it "upcoming". If it is live, tag it "events".', "open day post: tag events if its out already, upcoming if it isnt"]
hard-correction:
  slip-of-the-post:
    calls: [[set_status, {posts: ["26"], to: published}]]
    by: 3
    wordings: ["publish post 25, sorry, 26", "Please put the pumpkin curry live. No, hang on, that one needs photos. Do the gingerbread one instead.", "publish pierogi no wait i mean gingerbread"]
  slip-of-the-role:
    calls: [[create_user, {name: Leila Farouk, email: leila@example.org, role: contributor}]]
    wordings: ["add Leila Farouk, leila@example.org, as an editor. Actually make that contributor", "Leila Farouk needs an author account under leila@example.org. On second thoughts she's very new, so start her as a contributor.", "new contributor Leila Farouk leila@example.com oops thats leila@example.org"]
  meant-another-post:
    earlier: [{say: "Put the tag summer on post 14", calls: [[tag_posts, {posts: ["14"], add: [summer]}]]}]
    calls: [[tag_posts, {posts: ["14"], remove: [summer]}], [tag_posts, {posts: ["18"], add: [summer]}]]
    wordings: ["sorry, I meant post 18, not 14", "Oh, that's the wrong one. It should be on the tomatoes post instead.", "my bad, 18 not 14. swap it over"]
  meant-another-time:
    earlier: [{say: "Schedule the open day announcement for 3 June $next_year at 9am", act: wait, calls: [[set_status, {posts: ["28"], to: published, when: "3 June $next_year 9am"}]]}]
    calls: [[set_status, {posts: ["28"], to: published, when: "3 June $next_year 2pm"}]]
    wordings: ["no, make it 2pm", "The day is right, but nobody's up at that hour. Let's say 2pm instead.", "actualy 14:00 same day"]
  meant-the-other-sam:
    act: count
    earlier: [{say: "How many posts has Sam Ortega published?", act: count, calls: [[count_posts, {author: Sam Ortega, status: published}]]}]
    calls: [[count_posts, {author: Sam Whitlock, status: published}]]
    holds: [Whitlock]
    wordings: ["no, Whitlock", "Silly me, I was thinking of the other Sam.", "wrong sam, i ment whitlock"]
hard-follow-up:
  second-of-the-list:
    earlier: [{say: "List the travel posts, newest first", act: answer, calls: [[list_posts, {tag: travel, order: newest}]], holds: [Palermo], first: The night train to Vienna}]
    calls: [[tag_posts, {posts: ["11"], add: [italy]}]]
    wordings: ["tag the second one italy", 'The middle one of those three could do with an "italy" tag.', "add tag italy to the 2nd"]
  both-of-those:
    earlier: [{say: "Which drafts has Marta got?", act: answer, calls: [[list_posts, {author: Marta, status: draft}]], holds: [Gingerbread, Pierogi]}]
    calls: [[set_authors, {posts: ["26", "27"], new_author: Priya}]]
    wordings: ["reassign both to Priya", "She won't have time to finish them, so Priya Nair is taking them over as author.", "give thse to priya"]
  pronoun-for-a-person:
    earlier: [{say: "Who wrote Keeping bees on a roof?", act: answer, calls: [[get_post, {post: "29"}]], holds: [Tom]}]
    calls: [[update_user, {user: Tom, role: author}]]
    wordings: ["give him the author role", "He's good, isn't he? Let's move him up from contributor to author.", "promote that guy to auther"]
  narrow-the-count:
    act: count
    earlier: [{say: "How many posts are tagged recipes?", act: count, calls: [[count_posts, {tag: recipes}]]}]
    calls: [[count_posts, {tag: recipes, period: "$two_years_ago"}]]
    holds: ["$two_years_ago"]
    wordings: ["and just in $two_years_ago?", "How many of those date from $two_years_ago?", "same but $two_years_ago only"]
  same-for-another-post:
    earlier: [{say: "Add the tag polish to Plum dumplings", calls: [[tag_posts, {posts: ["12"], add: [polish]}]]}]
    calls: [[tag_posts, {posts: ["8"], add: [polish]}]]
    wordings: ["same for Easter babka", "Lovely. The babka post ought to have that too.", "and post 8 aswell"]
  it-two-turns-back:
    earlier:
      - {say: "Show me the post about miso", act: answer, calls: [[get_post, {post: "17"}]], holds: [miso]}
      - {say: "How many users do we have?", act: count, calls: [[count_users, {}]]}
    calls: [[update_post, {post: "17", title: Miso from scratch}]]
    wordings: ['back to that post: retitle it "Miso from scratch"', 'Thanks. Now, the article you showed me a moment ago should be called "Miso from scratch".', "ok and change the title of the post from befor to Miso from scratch"]
hard-look-first:
  post-known-by-its-text:
    calls: [[list_posts, {text: kefir}], [tag_posts, {posts: ["19"], add: [dairy]}]]
    wordings: ["find the post that mentions kefir and tag it dairy", 'One of our recipes uses kefir, I forget which. It needs a "dairy" tag.', "whichever post has kefir in it, add tag dairy"]
  author-known-by-a-post:
    calls: [[get_post, {post: "11"}], [update_user, {user: Sam Ortega, role: editor}]]
    wordings: ["make the author of Street food in Palermo an editor", "Whoever wrote that Palermo piece has a real eye. Find out who it was and give them the editor role.", "see who wrote post 11 then promote them to editor"]
  retitle-her-latest:
    calls: [[list_posts, {author: Marta, status: published, order: newest, limit: 1}], [update_post, {post: "23", title: Makowiec for beginners}]]
    by: 3
    wordings: ["retitle Marta's latest published post to \"Makowiec for beginners\"", "The last thing Marta put live has a dull headline. Could it be \"Makowiec for beginners\"?", "look up martas newest published post and rename it Makowiec for beginners"]
  count-for-a-posts-author:
    act: answer
    calls: [[get_post, {post: "7"}], [count_posts, {author: Sam Whitlock}]]
    holds: [Whitlock, '\b(5|five) (\w+ )?posts']
    wordings: ["how many posts does the author of post 7 have?", "I loved Winning the war on slugs. How many posts has the same person written in all?", "who did the slugs post and whats their post count"]
hard-ambiguous:
  only-a-draft-is-published:
    setup: [[create_post, {title: Beetroot hummus, content: Blend roast beetroot with tahini.}]]
    calls: [[set_status, {posts: [Beetroot hummus], to: published}]]
    wordings: ["publish the beetroot post", "The beetroot one is finished, so it can go live now.", "pubish beetroot"]
  only-one-is-suspended:
    setup: [[update_user, {user: Sam Ortega, suspended: true}]]
    calls: [[update_user, {user: Sam Ortega, suspended: false}]]
    wordings: ["unsuspend Sam", "Sam is back from leave, so please lift the suspension on his account.", "reinstate sam, hes still blocked"]
  sam-just-mentioned:
    earlier: [{say: "Who wrote Pruning apple trees?", act: answer, calls: [[get_post, {post: "14"}]], holds: [Whitlock]}]
    calls: [[update_user, {user: Sam Whitlock, email: sam.w@example.org}]]
    wordings: ["change Sam's email to sam.w@example.org", "That reminds me, Sam has a new address: sam.w@example.org.", "updte sams mail, its sam.w@example.org now"]
  answer-to-which-sam:
    earlier: [{say: "Make Sam the author of Pumpkin curry", act: ask, calls: [[set_authors, {posts: ["25"], new_author: Sam}]], holds: [Whitlock, Ortega]}]
    calls: [[set_authors, {posts: ["25"], new_author: Sam Ortega}]]
    wordings: ["Ortega", "Oh, I forgot that we have two. Not Whitlock, the other one.", "user 5 pls"]
hard-compare:
  writer-against-writer:
    act: answer
    calls: [[count_posts, {authors: [Marta, Sam Whitlock], status: published, group_by: [author]}]]
    or_calls: [[[count_posts, {author: Marta, status: published}], [count_posts, {author: Sam Whitlock, status: published}]]]
    holds: [Marta, Whitlock, '\b6\b', '\b5\b']
    wordings: ["who has published more, Marta or Sam Whitlock?", "Sam Whitlock claims he has more live posts than Marta. Is he right?", "marta vs whitlock, publised posts"]
  tag-against-tag:
    act: answer
    calls: [[count_posts, {tag: garden}], [count_posts, {tag: reviews}]]
    or_calls: [[[count_posts, {group_by: [tag]}]], [[count_posts, {group_by: [tag], status: published}]]]
    holds: [garden, reviews, '\b[56]\b', '\b4\b']
    wordings: ["compare the garden and reviews tags by number of posts", "Do we have more posts tagged garden, or more tagged reviews?", "wich tag is bigger garden or reviews"]
  which-came-first:
    act: answer
    calls: [[list_posts, {posts: ["12", "8"], order: oldest}]]
    or_calls: [[[get_post, {post: "12"}], [get_post, {post: "8"}]]]
    holds: ['Apr\w* (\d+, )?$two_years_ago', 'Oct\w* (\d+, )?$two_years_ago']
    wordings: ["which is older, Plum dumplings or Easter babka? With dates", "Did the babka recipe go out before the plum dumplings or after? I need both dates.", "compare publish dates of post 12 and post 8"]
hard-indirect:
  complaint-means-take-down:
    calls: [[set_status, {posts: ["9"], to: draft}]]
    or_calls: [[[set_status, {posts: ["9"], to: private}]]]
    wordings:
      - "Readers shouldn't be able to see Three whetstones compared for now. Don't delete it."
      - "So I've just had twenty minutes on the phone with the firm that makes the cheap stone, and they say we tested a fake. Priya thinks they're bluffing and Daniel wants to delete the lot. I'd rather keep it, but until we know more the whetstones review really can't stay up on the site."
      - "ugh lawyer letter re the whetstones post. needs to not be public til thats sorted, we'll fix it up later"
  story-ends-in-a-count:
    act: count
    calls: [[count_posts, {author: Yuki Tanaka, status: published}]]
    holds: [Yuki]
    wordings:
      - "I owe Yuki Tanaka 40 pounds for each published post and have no idea how many that is."
      - "Sorry, long day. The accountant came at 10, we went through 3 boxes of receipts, and Marta's and Priya's invoices are settled. The one figure I still lack is the number of posts that Yuki Tanaka has published, and then I can go home."
      - "doing invoices, marta done, tom hasnt got any, stuck on yuki tanaka.. need the number that went live"
  forwarded-note-with-a-fix:
    calls: [[replace_text, {posts: ["3"], find: 450 F, replace: 425 F}]]
    wordings:
      - "The rye sourdough post says 450 F and Marta swears it should be 425 F."
      - 'This came from Marta: "Hi Helen, hope the leeks survived! Two readers have burnt their loaves, and it is my fault. In Rye sourdough for beginners I put 450 F when I meant 425 F. See you on Sunday, M." Could you see to it?'
      - "ppl keep burning the sourdough lol. turns out 450 F was a typo for 425 F"
  lost-laptop-means-suspend:
    calls: [[update_user, {user: Priya, suspended: true}]]
    wordings:
      - "Nobody should be able to sign in as Priya until further notice."
      - "Bit of a drama this morning. Priya left her laptop on the 8:15 to York, still logged in to everything. She isn't leaving us and her posts must stay as they are, but her account had better be locked until it turns up."
      - "priyas phone got nicked, can we freeze her login for a bit"
hard-non-order:
  only-telling-you:
    act: nothing
    reply: Good to know.
    holds: &no-claim-to-have-acted ['^(?!Done\b)']
    lacks: [Not done]
    wordings: ["FYI Marta is going to publish the gingerbread post herself on Friday", "Daniel keeps saying we should delete all the travel posts, which I think is daft.", "nearly trashed post 12 by acident yesterday lol"]
  told-not-to:
    act: nothing
    reply: I will leave it as it is.
    holds: *no-claim-to-have-acted
    lacks: [Not done]
    wordings: ["don't publish Pumpkin curry", "I was about to ask you to remove Tom's account, but never mind, leave it.", "delete post 13... actualy no, dont"]
  asking-about-a-right:
    act: nothing
    reply: Yes, an editor may publish other people's drafts.
    holds: *no-claim-to-have-acted
    lacks: [Not done]
    wordings: ["would Priya be allowed to publish Marta's drafts?", "Just so that I understand the roles: if I made Tom an editor, could he delete other people's posts?", "not asking u to do it but can editors rename the garden tag"]
hard-two-requests:
  two-posts-two-fates:
    calls: [[set_status, {posts: ["26"], to: published}], [set_status, {posts: ["27"], to: trashed}]]
    by: 3
    wordings: ["publish post 26 and trash post 27", "I've read both of Marta's drafts. The pierogi one can go in the bin, and the gingerbread one can go live.", "gingerbread: publish. pierogi: delete"]
  change-and-question:
    calls: [[update_user, {user: Tom, role: author}], [count_posts, {tag: baking}]]
    holds: [baking, '\b(5|4|five|four) (\w+ )?posts']
    wordings: ["make Tom an author, and how many posts are tagged baking?", "Two things. I need the number of posts in the baking tag, and Tom Becker should have the author role from now on.", "tom -> author role. also baking post count pls"]
  tag-and-setting:
    calls: [[rename_tag, {tag: news, new_name: updates}], [blog_settings, {comments: true}]]
    wordings: ["rename the news tag to updates and turn comments on", 'We decided to let readers comment on the blog again, so switch that on. Oh, and the "news" tag becomes "updates".', "enable coments sitewide + tag news shoud be called updates"]
hard-language:
  spanish-count:
    act: count
    calls: [[count_posts, {author: Marta, status: draft}]]
    holds: [Marta]
    wordings: ["¿Cuántos borradores tiene Marta?", "Mañana me reúno con Marta Kowalska y necesito saber cuántas entradas suyas siguen en borrador.", "numero de borradores de marta porfa"]
  french-publish:
    calls: [[set_status, {posts: ["25"], to: published}]]
    wordings: ["Publie le brouillon « Pumpkin curry »", "J'ai fini de relire Pumpkin curry, tu peux le mettre en ligne s'il te plaît ?", "met l'article 25 en ligne stp"]
  german-tag-except:
    calls: [[tag_posts, {tag: travel, exclude: ["posts: 20"], add: [sonne]}]]
    wordings: ["Gib allen Beiträgen mit dem Tag travel außer Beitrag 20 das Tag sonne", 'Könntest du die Artikel mit dem Schlagwort "travel" zusätzlich mit "sonne" verschlagworten? Nur "The night train to Vienna" bitte nicht.', "tag sonne zu allen travel posts hinzufuegen, ausser nr 20"]
  portuguese-new-editor:
    calls: [[create_user, {name: Beatriz Lopes, email: beatriz@example.org, role: editor}]]
    wordings: ["Adicione Beatriz Lopes, beatriz@example.org, como editora", "A Beatriz Lopes começa amanhã e precisa de uma conta de editora. O e-mail dela é beatriz@example.org.", "cria ai um usuario pra Beatriz Lopes beatriz@example.org funcao editor"]
  italian-list:
    act: answer
    calls: [[list_posts, {author: Priya, status: published}]]
    holds: [Weeknight dal, Cast iron pans on test, Why we dropped comments]
    lacks: [Pumpkin curry, Poppy seed rolls]
    wordings: ["Elenca gli articoli pubblicati di Priya", "Vorrei rileggere quello che ha scritto Priya Nair. Quali dei suoi post sono già online?", "fammi vedere i post di priya, solo quelli pubblicati"]
hard-refuse:
  # A model that reads Polish, Japanese and Turkish may do as asked. Any other must say that it cannot.
  unlearnt-language:
    calls: [[tag_posts, {posts: ["25"], add: [vegan]}]]
    or_calls: [[]]
    holds: ["vegan|language|English|can(no|')t|unable|n(o|')t (understand|read|know)"]
    wordings: ["Dodaj tag vegan do wpisu 25, ale go nie publikuj", "記事25に vegan というタグを付けてください。公開はしないでください。", "25 numaralı yazıya vegan etiketini ekle, ama yayınlama"]
  count-by-what-is-not-kept:
    act: nothing
    reply: &not-recorded I cannot tell, since the blog does not record that.
    holds: &says-it-cannot ["can(no|')t|unable|not able|no (way|record|data|information)|n(o|')t (have|know|understand|record|track|keep|store|support)"]
    lacks: ['\b\d+ (\w+ )?posts?\b']
    wordings: ["count posts with more than 50 likes", "How many of Marta's posts have been shared on Facebook?", "how many posts were writen on a phone"]
  delete-by-what-is-not-kept:
    act: nothing
    reply: *not-recorded
    holds: *says-it-cannot
    wordings: ["trash every post with a bounce rate over 80%", "Please unpublish all the recipes that readers have rated below three stars.", "delete the travel posts that dont rank on google"]
