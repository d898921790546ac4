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
