# Tasks set aside for scoring. Do not read these while tuning a prompt. Model-labelled.
count:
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
  mock-posts:
    calls: [[create_mock_posts, {count: 12}]]
    wordings: ["generate 12 placeholder posts", "I want to try out the pagination, so could you fill in twelve dummy articles?", "mkae 12 mock psots"]
write:
  write-for-someone:
    calls: [[create_post, {title: Cooking rhubarb, author: Marta, content: "Rhubarb needs less cooking than most people give it. Cut the stalks into short lengths, scatter them with sugar and orange zest, and roast until just tender so that every piece holds its shape."}]]
    about: [rhubarb]
    by: 3
    wordings: ["write a draft about cooking rhubarb, author Marta", "Marta needs a starting point. Could you draft a short article on cooking with rhubarb under her name?", "wrte a post for marta kowalska on how to cook rhubarb"]
edit:
  set-excerpt:
    calls: [[update_post, {post: "17", excerpt: Three ingredients and a lot of patience}]]
    by: 8
    wordings: ['excerpt for post 17: "Three ingredients and a lot of patience"', 'My miso post has no excerpt yet. Could it be "Three ingredients and a lot of patience"?', "set the exerpt of making miso at home to Three ingredients and a lot of patience"]
  change-passage:
    calls: [[replace_text, {posts: ["15"], find: forty minutes, replace: fifty minutes}]]
    wordings: ['post 15: change "forty minutes" to "fifty minutes"', 'The lemon drizzle cake comes out raw. Where it says "forty minutes" it ought to say "fifty minutes".', "in the lemon drizzle post replce forty minutes with fifty minutes"]
publish:
  reschedule:
    calls: [[set_status, {posts: ["30"], to: published, when: "14 June $next_year 10:30am"}]]
    by: 8
    wordings: ["reschedule the kimchi post to 14 June $next_year 10:30am", "My kimchi piece shouldn't go out so soon after all. Can you push it to 14 June $next_year at 10:30am?", "reshedule post 30 for june 14 $next_year 10:30am"]
  publish-authors-drafts:
    calls: [[set_status, {author: Marta, status: draft, to: published}]]
    by: 3
    wordings: ["publish all of Marta's drafts", "I've read every draft Marta has and they're lovely. They can all go live.", "publsih the drafts by marta kowalska"]
delete:
  restore-post:
    calls: [[set_status, {posts: ["31"], to: restored}]]
    wordings: ['restore "Ferry food ranked"', "Somebody binned the ferry food post a while ago and I'd like it back, please.", "get post 31 out of the trahs"]
bulk:
  drop-tag:
    calls: [[tag_posts, {remove: [legacy]}]]
    wordings: ["remove the legacy tag from all posts", 'That "legacy" tag is left over from the old site. Take it off everything, but keep the posts.', "stirp the tag legacy from evry post"]
  rename-tag:
    calls: [[rename_tag, {tag: garden, new_name: growing}]]
    by: 3
    wordings: ["rename tag garden to growing", 'We agreed at the meeting that the "garden" tag should be called "growing" from now on.', "renmae the garden tag too growing"]
two-steps:
  retitle-and-publish:
    calls: [[update_post, {post: "28", title: Come and visit}], [set_status, {posts: ["28"], to: published}]]
    wordings: ['rename post 28 to "Come and visit" and publish it', 'Please change the title of the open day draft to "Come and visit", and after that make it live.', "retitel post 28 as 'Come and visit' then publish"]
follow-up:
  follow-up-other-person:
    act: count
    earlier: [{say: "How many posts has Sam Whitlock got?", act: count, calls: [[count_posts, {author: Sam Whitlock}]]}]
    calls: [[count_posts, {author: Marta}]]
    holds: [Marta]
    wordings: ["and what about Marta?", "Interesting. Could I have the same figure for Marta Kowalska?", "same agian for marta"]
undo:
  undo-tagging:
    earlier: [{say: "Add the tag summer to post 19", calls: [[tag_posts, {posts: ["19"], add: [summer]}]]}]
    calls: [[undo, {}]]
    wordings: ["roll back that change", "Hmm, on second thoughts I preferred it how it was. Can you reverse that?", "nah udno that one"]
hold-back:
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
  forget:
    setup: [[remember, {note: Titles never end with a question mark.}], [remember, {note: Sign off every post with Happy digging.}]]
    calls: [[forget, {note: Sign off every post with Happy digging.}]]
    wordings: ["forget the Happy digging note", 'We have stopped signing off with "Happy digging", so you need not remember that any more.', "forgt the rule about happy digging"]
  look-up:
    act: wait
    calls: [[research, {question: "What causes potato blight?", queries: [potato blight causes]}]]
    wordings: ["look up potato blight online and summarise", "I'd like to know what the web says about the causes of potato blight. Can you find out and give me the gist?", "serch the internet for what causes potato blight"]
