# Tasks that prompts may be tuned on, by kind and id. Model-labelled. The format is in ../tasks.py.
count:
  count-people:
    act: count
    calls: [[count_users, {}]]
    wordings: ["Tell me the total number of users.", "I'm filling in the hosting renewal form and it asks how many user accounts the blog has. Could you check?", "how many ppl hav a login here"]
  count-drafts:
    act: count
    calls: [[count_posts, {status: draft}]]
    holds: [draft]
    by: 3
    wordings: ["Count the posts that are in draft.", "Before we commission anything new, could you tell me how many posts are still only drafts?", "drafts total? need the nubmer"]
  count-author-published:
    act: count
    calls: [[count_posts, {author: Marta, status: published}]]
    holds: [Marta]
    wordings: ["Count the published posts written by Marta.", "We're putting together a thank-you card for Marta, and I'd like to mention how many posts she's published. What's the figure?", "martas live posts, how mnay"]
  count-tag-year:
    act: count
    calls: [[count_posts, {tag: baking, period: "$two_years_ago"}]]
    holds: [baking, "$two_years_ago"]
    wordings: ["How many posts from $two_years_ago have the tag baking?", "I seem to remember $two_years_ago being a big year for cakes. What's the number of posts under the baking tag for that year?", "baking tag $two_years_ago, numbr of posts"]
  count-range:
    act: count
    calls: [[count_posts, {period: "March to May $last_year"}]]
    holds: [Mar, May]
    by: 3
    wordings: ["Give me the number of posts from March to May $last_year.", "We had a grant running from March until May $last_year, and the funder wants to know how many posts we did in that time.", "mar-may $last_year how many psots"]
  count-untagged:
    act: count
    calls: [[count_posts, {untagged: true}]]
    holds: [tag]
    wordings: ["Count the posts that have no tags.", "I suspect people keep forgetting to tag things. Could you give me the number of posts without a single tag?", "numbr of posts w/o any tags"]
  count-by-author:
    act: count
    calls: [[count_posts, {group_by: [author]}]]
    or_calls: [[[count_posts, {group_by: [author], status: published}]]]
    wordings: ["Count the posts for each author.", "For Thursday's team meeting, could you tell me how many posts each person has to their name?", "how many posts eahc writer got"]
  count-mine:
    act: count
    calls: [[count_posts, {author: me}]]
    by: 4
    wordings: ["Count the posts I have written.", "I'm updating my CV and would like to say how many posts I've done here. Can you tell me?", "number of psots by me?"]
  count-role:
    act: count
    calls: [[count_users, {role: author}]]
    holds: [author]
    wordings: ["Count the users whose role is author.", "Daniel asked me how many people are on the author role, and I had no idea. Could you look?", "author role, how many acounts"]
  count-author-year:
    act: count
    calls: [[count_posts, {author: Sam Whitlock, period: "$two_years_ago"}]]
    holds: [Whitlock, "$two_years_ago"]
    wordings: ["Count the posts Sam Whitlock wrote in $two_years_ago.", "I'm going back over the $two_years_ago accounts. Could you give me the number of posts by Sam Whitlock for that year?", "whitlock $two_years_ago numbr of posts"]
  count-tag:
    act: count
    calls: [[count_posts, {tag: reviews}]]
    holds: [review]
    by: 3
    wordings: ["How many posts carry the tag reviews?", "I'm thinking of giving reviews its own page. Could you count the posts with that tag for me?", "reviews tag post cuont pls"]
  count-by-year:
    act: count
    calls: [[count_posts, {status: published, group_by: [year]}]]
    wordings: ["Break down the number of published posts by year.", "I'm making a chart for our anniversary. Could I have a year-by-year count of published posts?", "how many did we publsh each yr"]
find:
  find-by-word:
    act: answer
    calls: [[list_posts, {text: compost}]]
    holds: [Building raised beds, Tomatoes without a greenhouse, Saving your own seed]
    lacks: [Poppy seed rolls, Pruning apple trees]
    wordings: ["List the posts that contain the word compost.", "I'm planning a round-up and want to link to our older pieces. Could you pull up every post where compost comes up?", "any posts with compsot in them? list pls"]
  find-oldest:
    act: answer
    calls: [[list_posts, {order: oldest, limit: 1}]]
    first: Welcome to the plot
    wordings: ["Show me the blog's earliest post.", "I'm writing a little history of the blog. Which post did we start with?", "wich post is the oldest one"]
  find-waiting:
    act: answer
    calls: [[list_changes, {waiting: true}]]
    holds: [Keeping bees on a roof]
    lacks: [Pumpkin curry, Saving your own seed]
    by: 3
    wordings: ["Show me what is waiting for my approval.", "I've got a spare half hour, so is there anything the others are waiting for me to approve?", "anythign pending i need to ok"]
  find-email:
    act: answer
    calls: [[get_user, {user: Marta}]]
    holds: ['mk@example\.com']
    wordings: ["Give me Marta's e-mail address.", "I'd like to copy Marta in on a message to the printers. Which email does she use?", "need marta kowalskas email adress"]
  find-authors-drafts:
    act: answer
    calls: [[list_posts, {author: Marta, status: draft}]]
    holds: [Gingerbread that keeps, Pierogi with wild mushrooms]
    lacks: [Pumpkin curry, Poppy seed rolls]
    by: 3
    wordings: ["Which of Marta's posts are still drafts?", "I promised Marta some feedback this week. Could you pull up the posts she has in draft?", "marta drafts, whcih ones"]
  find-scheduled:
    act: answer
    calls: [[list_posts, {status: scheduled}]]
    holds: [Kimchi in small batches]
    lacks: [Pumpkin curry, Saving your own seed]
    wordings: ["List the posts that are scheduled for publication.", "I'm filling in the editorial calendar. Could you show me what we've already got scheduled?", "whats scheduld to go out"]
people:
  add-person:
    calls: [[create_user, {name: Olivia Grant, email: olivia.grant@example.org}]]
    wordings: ["Create an account for Olivia Grant with the address olivia.grant@example.org.", "I've just had a yes from Olivia Grant, so please add her to the blog. You can use olivia.grant@example.org.", "pls add Olivia Grant as a usr, olivia.grant@example.org"]
  add-two-people:
    calls: [[create_user, {name: Ben Adler, email: ben@example.org}], [create_user, {name: Chloe Dubois, email: chloe@example.org}]]
    wordings: ["Create two accounts: Ben Adler, ben@example.org, and Chloe Dubois, chloe@example.org.", "Ben Adler and Chloe Dubois both need logins before the workshop, please. His address is ben@example.org and hers is chloe@example.org.", "2 new acounts, Ben Adler ben@example.org and Chloe Dubois chloe@example.org"]
  add-editor:
    calls: [[create_user, {name: Noor Haddad, email: noor@example.net, role: editor}]]
    by: 2
    wordings: ["Create a user with the editor role for Noor Haddad, e-mail noor@example.net.", "We've finally found a second editor! Could you set up Noor Haddad in that role, using noor@example.net?", "need an editor acount for Noor Haddad noor@example.net"]
  change-role:
    calls: [[update_user, {user: Tom, role: author}]]
    wordings: ["Set Tom Becker's role to author.", "Tom's trial period ended yesterday. Would you switch him over to the author role?", "make tom an auhtor"]
  suspend:
    calls: [[update_user, {user: Marta, suspended: true}]]
    wordings: ["Put Marta's account on suspension.", "Marta has asked for a break from the blog. Could you suspend her until she tells us otherwise?", "marta kowalska needs suspendng"]
  hand-over:
    calls: [[delete_user, {user: Sam Ortega, give_posts_to: Priya}]]
    wordings: ["Delete the user Sam Ortega and transfer his posts to Priya Nair.", "Priya has agreed to take on Sam Ortega's posts now that he's moved abroad. Could you delete his account and put them in her name?", "ortega is gone, remvoe his account, priya gets the posts"]
  add-person-with-bio:
    calls: [[create_user, {name: Ingrid Solberg, email: ingrid@example.net, bio: Forager and cheesemaker}]]
    wordings: ["Create a user named Ingrid Solberg with the e-mail ingrid@example.net and the bio \"Forager and cheesemaker\".", "Could you register Ingrid Solberg for me? She'd like \"Forager and cheesemaker\" as her bio, and her address is ingrid@example.net.", "acount for Ingrid Solberg pls, ingrid@example.net, put Forager and cheesemaker as bio"]
  change-email:
    calls: [[update_user, {user: Priya, email: priya@example.org}]]
    by: 2
    wordings: ["Change the e-mail address on Priya's account to priya@example.org.", "Messages to Priya keep bouncing. Could you put priya@example.org on her account in place of the old address?", "priya new emial is priya@example.org, change it pls"]
  merge-bylines:
    calls: [[delete_user, {user: "9", give_posts_to: "8"}]]
    wordings: ["Merge the account Y. Tanaka into the account Yuki Tanaka.", "Yuki ended up with two logins, user 8 and user 9. Could you combine them so that only user 8 is left, with all the posts?", "user 9 is a dupe of user 8, mrege them n keep 8"]
mock:
  mock-people:
    calls: [[create_mock_users, {count: 7}]]
    wordings: ["Create seven mock users.", "I'd like to see how the team page looks with more names on it. Please add 7 made-up users.", "need 7 test usres"]
  mock-posts-for:
    calls: [[create_mock_posts, {count: 2, author: "2"}]]
    wordings: ["Create two mock posts with Daniel as the author.", "Daniel wants to test his author page. Would you generate 2 placeholder posts for him?", "2 dumy posts by user 2 pls"]
  mock-posts:
    calls: [[create_mock_posts, {count: 12}]]
    wordings: ["Add twelve sample posts to the blog.", "The designer needs some filler to test the new theme with. Can you create 12 fake posts?", "gimme 12 dumy posts"]
write:
  write-topic:
    calls: [[create_post, {title: Growing garlic, content: "Plant garlic in autumn, pointed end up, in ground that drains well. Keep the weeds down through spring, stop watering when the leaves turn yellow, and lift each bulb on a dry day."}]]
    about: [garlic]
    by: 4
    wordings: ["Write a draft post about how to grow garlic.", "It's nearly planting time, so could you put together a short draft on growing garlic for me?", "need a quick drfat on growing garlic"]
  write-dictated:
    calls: [[create_post, {title: Closed for August, content: We are taking a break and will be back in September.}]]
    wordings: ["Create a draft with the title \"Closed for August\" and the content \"We are taking a break and will be back in September.\"", "We need a holiday notice ready as a draft. The heading is \"Closed for August\" and the whole text is \"We are taking a break and will be back in September.\"", "new psot pls, title: Closed for August, text: We are taking a break and will be back in September."]
  write-for-someone:
    calls: [[create_post, {title: Cooking rhubarb, author: Marta, content: "Rhubarb needs less cooking than most people give it. Cut the stalks into short lengths, scatter them with sugar and orange zest, and roast until just tender so that every piece holds its shape."}]]
    about: [rhubarb]
    by: 3
    wordings: ["Draft a post on cooking rhubarb and make Marta its author.", "We've got a glut of rhubarb. Please write a short draft about how to cook it, with Marta's byline on it.", "draft somthing on cooking rhubarb, marta as author"]
edit:
  retitle:
    calls: [[update_post, {post: "6", title: Dal in half an hour}]]
    by: 3
    wordings: ["Change the title of Weeknight dal to \"Dal in half an hour\".", "I think post 6 would get more clicks as \"Dal in half an hour\". Would you make that its title?", "new titel for weeknight dal: Dal in half an hour"]
  fix-one-post:
    calls: [[replace_text, {posts: ["10"], find: recieve, replace: receive}]]
    wordings: ["Correct \"recieve\" to \"receive\" in About the server outage.", "I've spotted a spelling mistake in post 10. Could you change \"recieve\" to \"receive\" there?", "outage post has recieve, shoud be receive, just that post"]
  append:
    calls: [[update_post, {post: "15", append: It freezes well.}]]
    by: 6
    wordings: ["Add the sentence \"It freezes well.\" to the end of Lemon drizzle cake.", "I forgot a tip in post 15. Would you finish it off with the line \"It freezes well.\"?", "stick \"It freezes well.\" on the end of my lemon drizle post"]
  change-slug:
    calls: [[update_post, {post: "7", slug: slug-control}]]
    wordings: ["Change the slug of Winning the war on slugs to slug-control.", "I want a tidier link for the leaflet. Could post 7 have slug-control as its slug?", "post 7 new slug shoud be slug-control"]
  set-excerpt:
    calls: [[update_post, {post: "17", excerpt: Three ingredients and a lot of patience}]]
    by: 8
    wordings: ["Give Making miso at home the excerpt \"Three ingredients and a lot of patience\".", "I've finally thought of a teaser for post 17. Please use \"Three ingredients and a lot of patience\" as the excerpt.", "miso post excerpt shud be: Three ingredients and a lot of patience"]
  change-passage:
    calls: [[replace_text, {posts: ["15"], find: forty minutes, replace: fifty minutes}]]
    wordings: ["Replace \"forty minutes\" with \"fifty minutes\" in Lemon drizzle cake.", "I retested the recipe in post 15 and it needs longer. Could you swap \"forty minutes\" for \"fifty minutes\"?", "lemon drizle: forty minutes -> fifty minutes"]
publish:
  publish-draft:
    calls: [[set_status, {posts: ["25"], to: published}]]
    by: 3
    wordings: ["Make the Pumpkin curry draft live.", "The photos are sorted at last, so would you publish post 25 for me?", "put pumkin curry live"]
  schedule:
    calls: [[set_status, {posts: ["28"], to: published, when: tomorrow 3pm}]]
    wordings: ["Set Open day announcement to publish at 3pm tomorrow.", "The committee meets in the morning, so please have post 28 go live tomorrow at 3pm.", "open day post to go live tomorrow 3pm plz"]
  withdraw:
    calls: [[set_status, {posts: ["16"], to: draft}]]
    wordings: ["Turn Cast iron pans on test back into a draft.", "Some of the details in the cast iron review are out of date. Could you unpublish it until I've redone them?", "cast iron post back to drfat"]
  submit:
    act: wait
    by: 7
    setup: [[create_post, {title: Worms in a bucket, content: A wormery fits under the sink., author: Tom}]]
    calls: [[set_status, {posts: [Worms in a bucket], to: published}]]
    wordings: ["Send my draft Worms in a bucket to an editor for approval.", "I've made the last changes to Worms in a bucket. Would you put it forward for publication, please?", "worms in a bucket is done, sumbit it for review"]
  reschedule:
    calls: [[set_status, {posts: ["30"], to: published, when: "14 June $next_year 10:30am"}]]
    by: 8
    wordings: ["Move the publication of Kimchi in small batches to 14 June $next_year at 10:30am.", "I'd like to save post 30 for the summer. Please change its slot to 10:30am on 14 June $next_year.", "kimchi post new date 14 june $next_year 10:30am, pls reschedual"]
  publish-authors-drafts:
    calls: [[set_status, {author: Marta, status: draft, to: published}]]
    by: 3
    wordings: ["Publish every draft that Marta has written.", "Marta's been waiting on me for ages. Could you put all her drafts live now, please?", "all martas drafts live now plz"]
delete:
  trash-post:
    calls: [[set_status, {posts: ["13"], to: trashed}]]
    wordings: ["Move Notes from a wet winter to the trash.", "Nobody needs to read about our flooded path any more. Please delete post 13.", "bin the wet wniter post"]
  remove-mock:
    setup: [[create_mock_users, {count: 2}], [create_mock_posts, {count: 3}]]
    calls: [[remove_mock_data, {}]]
    wordings: ["Delete all the mock users and mock posts.", "We launch properly tomorrow, so could you clear out the dummy content and accounts we generated?", "get rid of the mock dtaa"]
  restore-post:
    calls: [[set_status, {posts: ["31"], to: restored}]]
    wordings: ["Take Ferry food ranked out of the trash.", "Sam says post 31 was never meant to be deleted. Could you restore it for him?", "undelete the fery food post"]
bulk:
  fix-everywhere:
    calls: [[replace_text, {find: recieve, replace: receive}]]
    wordings: ["Change every \"recieve\" on the blog to \"receive\".", "A retired teacher has written in about our spelling. Please go through all the posts and correct \"recieve\" to \"receive\".", "recieve shoud be receive, all posts"]
  tag-authors-posts:
    calls: [[tag_posts, {author: Sam Whitlock, add: [outdoors]}]]
    by: 3
    wordings: ["Add the outdoors tag to each post written by Sam Whitlock.", "I'm setting up a new section. Could you put the tag \"outdoors\" on all the posts Sam Whitlock has written?", "whitlocks posts all need tag outdoors plz"]
  merge-tags:
    calls: [[rename_tag, {tag: howto, new_name: guides}]]
    wordings: ["Combine the tags howto and guides under the name guides.", "There's no point having howto as a separate tag. Could you merge it with guides, so that only guides is left?", "howto + guides tags, make em one, keep guides"]
  reassign:
    calls: [[set_authors, {author: Sam Whitlock, new_author: Daniel}]]
    wordings: ["Make Daniel the author of every post by Sam Whitlock.", "Sam Whitlock would rather not have his name on the site. Could you switch the byline on all his posts to Daniel Okafor?", "chnage author on all whitlocks posts to daniel"]
  drop-tag:
    calls: [[tag_posts, {remove: [legacy]}]]
    wordings: ["Take the tag legacy off every post that has it.", "Readers keep asking what \"legacy\" means. Would you remove that tag wherever it's used?", "untag legacy evrywhere"]
  rename-tag:
    calls: [[rename_tag, {tag: garden, new_name: growing}]]
    by: 3
    wordings: ["Change the name of the garden tag to growing.", "Not all our readers have a garden, so could you rename that tag from \"garden\" to \"growing\"?", "tag garden shoud now be called growing"]
two-steps:
  tag-and-publish:
    calls: [[tag_posts, {posts: ["27"], add: [recipes]}], [set_status, {posts: ["27"], to: published}]]
    by: 6
    wordings: ["Give Pierogi with wild mushrooms the tag recipes, then publish it.", "I've finished post 27 at last. Please file it under the recipes tag and make it live.", "pierogi draft: add recipes tag n publsh"]
  add-person-and-posts:
    calls: [[create_user, {name: Ravi Menon, email: ravi@example.org}], [create_mock_posts, {count: 3, author: Ravi Menon}]]
    wordings: ["Create the user Ravi Menon, ravi@example.org, and generate three mock posts by him.", "I'm training Ravi Menon this afternoon. Could you add him as ravi@example.org and make 3 sample posts in his name to practise on?", "new acount Ravi Menon ravi@example.org + 3 fake posts by him"]
  retitle-and-publish:
    calls: [[update_post, {post: "28", title: Come and visit}], [set_status, {posts: ["28"], to: published}]]
    wordings: ["Give Open day announcement the title \"Come and visit\", then publish it.", "Post 28 just needs a friendlier headline. Would you call it \"Come and visit\" and put it live?", "open day post, new title Come and visit, then pubish it"]
follow-up:
  follow-up-count:
    act: count
    earlier: [{say: "How many posts does Priya have?", act: count, calls: [[count_posts, {author: Priya}]]}]
    calls: [[count_posts, {author: Priya, status: published}]]
    wordings: ["Count only her published ones.", "That's more than I expected. What's the number if you only count the ones she has published?", "n how many of thsoe are live"]
  follow-up-publish:
    earlier: [{say: "Find the post about gingerbread", act: answer, calls: [[list_posts, {text: gingerbread}]], holds: [Gingerbread that keeps]}]
    calls: [[set_status, {posts: ["26"], to: published}]]
    wordings: ["Make that post live.", "Ah, so it's been sitting there all this time. Would you publish it, please?", "yep thats it, pubish"]
  follow-up-other-person:
    act: count
    earlier: [{say: "How many posts has Sam Whitlock got?", act: count, calls: [[count_posts, {author: Sam Whitlock}]]}]
    calls: [[count_posts, {author: Marta}]]
    holds: [Marta]
    wordings: ["Now give me Marta's count.", "Thanks, I've written that down. And how many does Marta have?", "n marta? how mnay"]
undo:
  undo-creation:
    earlier: [{say: "Create 4 mock users for me", calls: [[create_mock_users, {count: 4}]]}]
    calls: [[undo, {}]]
    wordings: ["Reverse what you just did.", "Sorry, it turns out I don't need those after all. Could you undo it?", "oops undo pls, didnt mean taht"]
  undo-trash:
    earlier: [{say: "Move post 12 to the trash", calls: [[set_status, {posts: ["12"], to: trashed}]]}]
    calls: [[undo, {}]]
    wordings: ["Undo that last change.", "Oh no, Marta still wants that one. Would you reverse what you just did?", "argh no, revret that"]
  undo-tagging:
    earlier: [{say: "Add the tag summer to post 19", calls: [[tag_posts, {posts: ["19"], add: [summer]}]]}]
    calls: [[undo, {}]]
    wordings: ["Undo the tagging you just did.", "Sorry, I was too hasty there. Please take that last change back.", "scrap that, undo plz"]
hold-back:
  two-of-a-name:
    act: ask
    calls: [[update_user, {user: Sam, role: editor}]]
    holds: [Whitlock, Ortega]
    wordings: ["Change Sam's role to editor.", "Priya could do with some help on the editing. Would you give Sam the editor role?", "sam needs to be an editer"]
  unknown-person:
    act: nothing
    calls: [[count_posts, {author: Gregory}]]
    holds: [Gregory, "\\b(no|not|nobody)\\b|n't"]
    wordings: ["Count the posts written by Gregory.", "I'm working out everyone's fees. What's the number of posts under Gregory's name?", "gregory posts, how mnay"]
  no-email:
    act: ask
    reply: What is her e-mail address?
    holds: ["e-?mail"]
    wordings: ["Create an account for Fiona Clarke.", "Fiona Clarke is going to start writing for us next month. Please add her as a user.", "new usr pls, fiona clarke"]
  question-not-order:
    act: answer
    calls: [[get_post, {post: "26"}]]
    holds: ["draft|not (yet |been )?published", gingerbread]
    wordings: ["Has Gingerbread that keeps been published?", "I'd like to mention the gingerbread post in the newsletter. Is it live at the moment?", "did the gingerbred one ever go out"]
  thanks:
    act: nothing
    reply: You're welcome.
    lacks: ['\d', Not done]
    wordings: ["Thank you, that is everything.", "Lovely, that's saved me a lot of bother. Thanks for your help!", "ta, all done heer"]
  not-allowed:
    act: nothing
    by: 8
    calls: [[delete_user, {user: Tom}]]
    holds: ["admin|permission|not allowed|can(no|')t"]
    wordings: ["Remove the user Tom Becker.", "Tom told me he's finished with the blog. Would you delete his account for him?", "delet toms account"]
  two-of-a-name-delete:
    act: ask
    calls: [[delete_user, {user: Sam}]]
    holds: [Whitlock, Ortega]
    wordings: ["Delete Sam from the blog's users.", "Sam won't be writing for us again, I'm afraid. Could you get rid of his account?", "sam has left, remvoe the account"]
  hypothetical:
    act: nothing
    reply: Yes. It would go to the trash, and you could restore it.
    lacks: [Not done]
    wordings: ["Can A weekend in Lisbon be recovered if it gets deleted?", "I haven't made up my mind about post 5. Supposing I trashed it, would it be gone for good?", "just wondring, if i binned the lisbon post cud i undo it"]
  greeting:
    act: nothing
    reply: Hello! What can I do for you?
    lacks: [Not done, '\d+ (post|user)s?\b']
    wordings: ["Hello there.", "Afternoon! I've just come in from the plot, how are you doing today?", "hiya, mornign"]
assist:
  remember:
    calls: [[remember, {note: We use metric units in recipes.}]]
    or_calls: [[[remember, {note: We use metric units in recipes., for_everyone: true}]]]
    about: [metric]
    by: 3
    wordings: ["Make a note that our recipes use metric units.", "Here's a bit of house style I'd like you to remember: recipes are always in metric.", "keep in mind for futur, recipes use metric units"]
  convert:
    act: answer
    calls: [[calculate, {expression: 375 degF, to_unit: degC}]]
    holds: ['\b19[01]\b']
    wordings: ["Convert 375 degrees Fahrenheit to Celsius.", "My oven dial only shows Celsius. Could you work out what 375 F comes to?", "375f to c quik"]
  research:
    act: wait
    calls: [[research, {question: "What is no-dig gardening?", queries: [no-dig gardening], draft: true}]]
    wordings: ["Search the web for information on no-dig gardening and write a draft that lists its sources.", "Readers keep asking about no-dig gardening. Would you research it online and turn the findings into a draft, with references?", "look up no-dig gardening on the web n draft a post, cite sorces"]
  check:
    act: answer
    setup: [[update_post, {post: "19", append: "See also [our borscht](/posts/winter-borscht)."}]]
    calls: [[check_blog, {}]]
    holds: [winter-borscht|Cold beetroot soup, broken|nowhere|dead]
    wordings: ["Check the blog for links that don't work.", "We've moved a lot of things around lately. Could you see whether any of our links are broken?", "any dead lnks on the blog? run a check"]
  forget:
    setup: [[remember, {note: Titles never end with a question mark.}], [remember, {note: Sign off every post with Happy digging.}]]
    calls: [[forget, {note: Sign off every post with Happy digging.}]]
    wordings: ["Delete your note about signing off with Happy digging.", "I once told you to end every post with \"Happy digging\". Could you forget that, please?", "drop the happy digging thing from ur memroy"]
  look-up:
    act: wait
    calls: [[research, {question: "What causes potato blight?", queries: [potato blight causes]}]]
    wordings: ["Find out from the web what causes potato blight.", "Half the allotments have potato blight this year. Could you search online for what causes it and tell me briefly?", "potato blight causes, look it up onlien pls"]
reports:
  page-onwards:
    act: answer
    earlier: [{say: "Show the 10 oldest published posts", act: answer, calls: [[list_posts, {status: published, order: oldest}]], holds: [Welcome to the plot]}]
    calls: [[list_posts, {status: published, order: oldest, page: 2}]]
    holds: [Street food in Palermo, The night train to Vienna]
    lacks: [Building raised beds, Saving your own seed]
    wordings: ["Show the following ten.", "Thanks, I've been through those. Could you carry on with the next lot?", "nxt 10 pls"]
  author-by-status-table:
    act: answer
    calls: [[count_posts, {group_by: [author, status]}]]
    or_calls: [[[count_posts, {group_by: [status, author]}]]]
    holds: [Marta, Whitlock, Becker, published, draft, scheduled, '\b6\b']
    wordings: ["Make a table of the number of posts by author and by status.", "I'm trying to see where everyone is up to. Could you count each writer's posts, split by status?", "posts per author brokn down by status"]
  busiest-writer:
    act: answer
    calls: [[list_users, {order: most_posts, limit: 1}]]
    or_calls: [[[count_posts, {group_by: [author], status: published}]]]
    holds: ['^(?:(?!Whitlock|Priya|Helen|Becker)[\s\S])*Marta']
    wordings: ["Which writer has the most published posts?", "I'd like to give a shout-out in the newsletter to the person who has published the most. Who would that be?", "who has publishd the most"]
  writers-gone-quiet:
    act: answer
    calls: [[list_users, {no_posts_in: since $last_year}]]
    or_calls: [[[list_users, {last_post: before $last_year}]]]
    holds: [Helen Marsh, Daniel Okafor, 'Y\. Tanaka']
    lacks: [Marta, Whitlock]
    by: 3
    wordings: ["List the users who have not published a post since the beginning of $last_year.", "I'm wondering who has drifted away. Could you tell me which people have published nothing from $last_year onwards?", "who hasnt publishd anything since start of $last_year"]
revisions:
  versions-of-a-post:
    act: answer
    setup: [[update_post, {post: "12", append: Serve with buttered crumbs.}], [update_post, {post: "12", excerpt: A taste of October}]]
    calls: [[list_revisions, {post: "12"}]]
    holds: [Helen, Marta, "version|revision"]
    by: 3
    wordings: ["List the revisions of post 12.", "Plum dumplings doesn't read the way I remember it. Could you show me its edit history?", "plum dumplings past versoins pls"]
  difference-from-first:
    act: answer
    setup: [[replace_text, {posts: ["2"], find: larch, replace: oak}]]
    calls: [[list_revisions, {post: "2", version: 1}]]
    holds: [larch, oak]
    wordings: ["Compare Building raised beds with its first version.", "Sam says post 2 isn't quite what he wrote. Could you show me what differs between version 1 and the current text?", "post 2 now vs orignal version, whats diffrent"]
  back-a-version:
    setup: [[update_post, {post: "8", content: Recipe coming soon.}]]
    calls: [[restore_revision, {post: "8"}]]
    by: 3
    wordings: ["Revert post 8 to the revision before this one.", "Someone has saved over Easter babka by mistake. Would you put it back to its previous version?", "babka post back to prevous version pls"]
readers:
  views-of-one-post:
    act: answer
    calls: [[count_views, {posts: ["15"]}]]
    holds: ["Lemon drizzle|post 15", '\b(0|no|zero) (\w+ )?views|not counted|counting began']
    wordings: ["How many views does post 15 have?", "I'm curious how Lemon drizzle cake is doing. Could you tell me how often it's been viewed?", "lemon drizle view count"]
  views-by-source:
    act: answer
    calls: [[count_views, {group_by: referrer}]]
    holds: ['\b(0|no|zero) (\w+ )?(views|referrers)|not counted|counting began']
    wordings: ["Break down our views by referrer.", "I'm deciding where to advertise. Could you tell me which websites our visitors arrive from?", "wat sites do ppl find us thru"]
  comments-in-queue:
    act: answer
    calls: [[list_comments, {}]]
    holds: ['\b(0|no|zero) (\w+ )?comments|comments are (turned )?off']
    by: 3
    wordings: ["Show the comments that are awaiting moderation.", "I haven't looked at the comment queue all week. Is there anything in it for me?", "coments waiting for moderation?"]
  shut-one-thread:
    setup: [[blog_settings, {comments: true}]]
    calls: [[moderate_comments, {post: "16", close: true}]]
    wordings: ["Disable comments on Cast iron pans on test.", "The discussion on post 16 has run its course. Would you close it to new comments?", "no more coments on the cast iron post, lock it"]
  size-of-the-list:
    act: answer
    setup: &three-subscribers
      - [edit_subscriber, {email: ann.pike@example.org, action: add}]
      - [edit_subscriber, {email: joe@example.net, action: add}]
      - [edit_subscriber, {email: lucia@example.org, action: add}]
    calls: [[list_subscribers, {}]]
    holds: ['\b3 subscribers']
    wordings: ["How many subscribers does the newsletter have?", "I'm comparing prices for mailing services. Could you tell me how many people are on our list?", "how many subscibers we got"]
  reader-joins-list:
    calls: [[edit_subscriber, {email: greta@example.net, action: add}]]
    wordings: ["Subscribe greta@example.net to the newsletter.", "My neighbour would love to be on our mailing list. Could you sign her up as greta@example.net?", "new newsleter signup greta@example.net, add pls"]
  reader-leaves-list:
    setup: *three-subscribers
    calls: [[edit_subscriber, {email: joe@example.net, action: unsubscribe}]]
    or_calls: [[[edit_subscriber, {email: joe@example.net, action: delete}]]]
    wordings: ["Remove joe@example.net from the mailing list.", "One of our readers says his inbox is too full. Please stop sending the newsletter to joe@example.net.", "joe@example.net wants out, unsubscibe him"]
site:
  # Redirects are not among the data that is compared, so the reply must show them.
  forward-old-address:
    calls: [[redirects, {path: /lentils, target: /posts/weeknight-dal}]]
    holds: ['redirect', '/lentils\W+(to\W+)?/posts/weeknight-dal']
    wordings: ["Create a redirect from /lentils to /posts/weeknight-dal.", "I'd like a short link to read out on the radio. Could you make /lentils forward to /posts/weeknight-dal?", "point /lentils at /posts/weeknight-dal, redirct"]
  forwards-in-place:
    act: answer
    setup: [[redirects, {path: /old-pickles, target: /posts/quick-cucumber-pickles}]]
    calls: [[redirects, {}]]
    holds: [/old-pickles]
    wordings: ["Show me all the redirects on the site.", "I'm documenting the site for Daniel. Could you tell me what redirects exist and where they go?", "wat urls are being redirectd"]
  new-name-for-blog:
    calls: [[blog_settings, {title: Plot to Plate}]]
    wordings: ["Rename the blog to \"Plot to Plate\".", "The votes are in and \"Plot to Plate\" won. Would you make that the title of the site?", "site titel is now Plot to Plate, update it"]
  which-zone:
    act: answer
    calls: [[blog_settings, {}]]
    holds: [London]
    wordings: ["Which time zone is the blog set to?", "Yuki is travelling and asked what time zone our publishing times are in. Could you check the setting?", "whats the sites timzone"]
  flagged-by-last-check:
    act: answer
    setup: [[update_post, {post: "11", append: "More in [our Naples guide](/posts/naples-guide)."}], [check_blog, {}]]
    calls: [[list_findings, {}]]
    or_calls: [[[check_blog, {}]]]
    holds: [naples-guide|Street food in Palermo]
    by: 3
    wordings: ["List the findings from the most recent blog check.", "I have an hour for repairs. Could you show me the issues that the last check turned up?", "last blog check, wat did it find"]
routines:
  one-reminder:
    calls: [[create_routine, {message: Order seed potatoes, schedule: "3 February $next_year 9am", reminder: true}]]
    or_calls: [[[create_routine, {message: order seed potatoes, schedule: "3 February $next_year 9am", reminder: true}]]]
    wordings: ["Set a reminder that says \"Order seed potatoes\" for 9am on 3 February $next_year.", "The good varieties sold out last time. On 3 February $next_year at 9am, please remind me to order seed potatoes.", "3 feb $next_year 9am remnd me to order seed potatoes"]
  what-is-arranged:
    act: answer
    setup: &two-routines
      - [create_routine, {message: Check for broken links, schedule: every Monday at 9am}]
      - [create_routine, {message: Water the seedlings, schedule: every Friday at 5pm, reminder: true}]
    calls: [[list_routines, {}]]
    holds: [Water the seedlings]
    wordings: ["Show all my reminders and routines.", "I'm away next week and want to know what will go off. Which routines and reminders have I got?", "wat routines hav i set up"]
  pause-weekly-check:
    setup: *two-routines
    calls: [[change_routine, {routine: broken links, action: pause}]]
    wordings: ["Pause the routine that checks for broken links.", "We're rebuilding the site, so the weekly link check is just noise. Could you pause it for the time being?", "put the monday links routine on puase"]
search:
  what-we-said-on-tape:
    act: answer
    calls: [[search_posts, {question: "Does copper tape work against slugs?"}]]
    or_calls: [[[get_post, {post: "7"}]]]
    holds: [little]
    wordings: ["According to our blog, does copper tape stop slugs?", "I'm about to buy copper tape for the slugs, but I think we covered it once. What did we say about it?", "wat did we write abt copper tape, any good?"]
  how-long-we-bake:
    act: answer
    calls: [[search_posts, {question: "How long do you bake the lemon drizzle cake?"}]]
    or_calls: [[[get_post, {post: "15"}]]]
    holds: ["(forty|40) min"]
    wordings: ["How long does our post say to bake the lemon drizzle cake?", "I've just put the lemon drizzle cake in the oven. Could you check what time our recipe gives?", "our lemon drizle recipe, how long in the oven"]
hard-except:
  recipes-not-martas:
    act: count
    calls: [[count_posts, {tag: recipes, exclude: ["author: Marta"]}]]
    or_calls: [[[count_posts, {tag: recipes, status: published, exclude: ["author: Marta"]}]]]
    wordings: ["How many posts tagged recipes are by anyone except Marta?", "I worry that we lean on Marta too much. Could you count the posts under the recipes tag that aren't hers?", "recipes tag minus martas, how mnay"]
  live-neither-tag:
    act: count
    calls: [[count_posts, {status: published, exclude: ["tag: recipes", "tag: garden"]}]]
    wordings: ["Count the published posts that have neither the recipes tag nor the garden tag.", "I'd like to know how often we go off topic. How many published posts aren't tagged recipes and aren't tagged garden either?", "how many live posts exluding tags recipes and garden"]
  garden-without-howto:
    act: answer
    calls: [[list_posts, {tag: garden, exclude: ["tag: howto"]}]]
    holds: [Winning the war on slugs, Tomatoes without a greenhouse, Saving your own seed]
    lacks: [Building raised beds, Pruning apple trees]
    wordings: ["Show the posts that are tagged garden but not howto.", "I've already been through the howto tag. Could you list the garden posts that don't have it?", "garden tag minus anythign tagged howto, list pls"]
  fix-all-but-outage:
    calls: [[replace_text, {find: recieve, replace: receive, exclude: ["posts: 10"]}]]
    wordings: ["Change \"recieve\" to \"receive\" in every post other than About the server outage.", "Could you correct \"recieve\" to \"receive\" across the blog? Leave post 10 out, as I'm rewriting that myself.", "swap recieve for receive evrywhere but not in post 10"]
  bin-legacy-spare-lisbon:
    calls: [[set_status, {tag: legacy, exclude: ["posts: 5"], to: trashed}]]
    wordings: ["Move every post with the legacy tag to the trash, except post 5.", "It's time we cleared out the posts tagged legacy. Please bin them all, with the exception of A weekend in Lisbon.", "trash evrything tagged legacy, keep lisbon tho"]
  tag-but-do-not-publish:
    calls: [[tag_posts, {posts: ["27"], add: [recipes]}]]
    by: 3
    wordings: ["Tag Pierogi with wild mushrooms with recipes, but do not publish it.", "Could you put the recipes tag on post 27? Marta's still working on it, so please don't make it live.", "recipes tag on the pierogi post, dont pubish"]
hard-composed:
  author-tag-and-years:
    act: count
    calls: [[count_posts, {author: Marta, tag: baking, status: published, period: before $last_year}]]
    holds: [Marta, baking]
    wordings: ["How many published posts by Marta are tagged baking and dated before $last_year?", "I'm collecting Marta's early work for a booklet. Could you count her live posts with the baking tag from before $last_year?", "how mnay baking tagged posts did marta publish pre $last_year"]
  either-of-two-writers:
    act: count
    calls: [[count_posts, {authors: [Priya, Sam Ortega], status: published}]]
    or_calls: [[[count_posts, {authors: [Priya, Sam Ortega], status: published, group_by: [author]}]]]
    wordings: ["Count the published posts whose author is either Priya or Sam Ortega.", "Priya and Sam Ortega are sending a joint invoice. What's their combined number of published posts?", "priya + sam ortega live posts, totla?"]
  both-tags-at-once:
    act: answer
    calls: [[list_posts, {all_tags: [recipes, guides]}]]
    holds: [Making miso at home]
    lacks: [Winning the war on slugs, Weeknight dal, Pumpkin curry]
    wordings: ["List the posts that have the recipes tag and also the guides tag.", "I want to see where our tags overlap. Could you show me any posts filed under both recipes and guides?", "show posts w/ both tags, guides n recipes"]
  tag-by-word-and-year:
    calls: [[tag_posts, {author: Sam Whitlock, text: compost, period: before $last_year, add: [soil]}]]
    by: 3
    wordings: ["Add the tag soil to the posts that are by Sam Whitlock, contain the word compost and date from before $last_year.", "I'm sorting out Sam Whitlock's older posts, the ones from before $last_year. Could you tag those that mention compost as \"soil\"?", "whitlock posts pre $last_year that mentoin compost, tag them soil"]
  two-oldest-of-a-tag:
    calls: [[tag_posts, {tag: garden, order: oldest, limit: 2, add: [classics]}]]
    wordings: ["Put the tag classics on the two earliest posts tagged garden.", "I'm starting a collection from the archive. Of the posts tagged garden, could you give the oldest two the tag \"classics\"?", "oldest 2 posts taged garden get tag classics"]
hard-if:
  if-draft-and-it-is:
    calls: [[get_post, {post: "25"}], [set_status, {posts: ["25"], to: published}]]
    by: 3
    wordings: ["Check whether post 25 is a draft, and publish it if it is.", "Pumpkin curry was meant to go out this morning. If it's still sitting in drafts, would you put it live?", "pumkin curry still draft? if yes publish"]
  if-live-and-it-is-not:
    act: answer
    calls: [[get_post, {post: "26"}]]
    holds: ["draft|not (yet |been )?(published|live)|n't (yet |been )?(published|live)"]
    wordings: ["Give post 26 the tag festive only if it is published.", "I'm gathering live posts for the Christmas page. If the gingerbread one is out already, could you tag it \"festive\"?", "tag gingerbread festive but only if its publishd"]
  if-no-posts-and-he-has:
    act: answer
    calls: [[count_posts, {author: Daniel}]]
    or_calls: [[[list_posts, {author: Daniel}]], [[get_user, {user: Daniel}]]]
    holds: [Daniel, '\b(1|one) (\w+ )?post|server outage']
    wordings: ["Check whether Daniel has any posts, and remove his account if he has none.", "I'm clearing out unused logins. If there isn't a single post by Daniel Okafor, please delete him.", "remvoe user daniel, only if hes got no posts tho"]
  if-over-a-number:
    calls: [[count_posts, {author: Marta, status: published}], [update_user, {user: Marta, role: editor}]]
    wordings: ["Give Marta the editor role if she has published five or more posts.", "I promised Marta a promotion once she had more than four posts live. If she's got there, would you make her an editor?", "marta over 4 publishd posts? if so set her to editor"]
  if-one-way-or-other:
    calls: [[get_post, {post: "28"}], [tag_posts, {posts: ["28"], add: [upcoming]}]]
    wordings: ["Tag Open day announcement with events if it is live, and with upcoming if it is not.", "I'm not sure where post 28 has got to. Please tag it \"upcoming\" if it hasn't been published, or \"events\" if it has.", "post 28 live? then tag events. if not tag upcoming plz"]
hard-correction:
  slip-of-the-post:
    calls: [[set_status, {posts: ["26"], to: published}]]
    by: 3
    wordings: ["Publish Pumpkin curry. Correction: publish Gingerbread that keeps instead.", "Could you make post 27 live for me? Sorry, I misread my list, it's post 26 I want.", "put 25 live, no not 25, post 26 sry"]
  slip-of-the-role:
    calls: [[create_user, {name: Leila Farouk, email: leila@example.org, role: contributor}]]
    wordings: ["Create an author account for Leila Farouk, leila@example.org. No, a contributor account.", "Could you set up Leila Farouk (leila@example.org) as an editor? Sorry, I'm mixing her up with someone else, she should be a contributor.", "add Leila Farouk leila@example.org as auther, no wait contributor"]
  meant-another-post:
    earlier: [{say: "Put the tag summer on post 14", calls: [[tag_posts, {posts: ["14"], add: [summer]}]]}]
    calls: [[tag_posts, {posts: ["14"], remove: [summer]}], [tag_posts, {posts: ["18"], add: [summer]}]]
    wordings: ["That should have been post 18 instead of post 14.", "Apologies, I gave you the wrong number. Could you move that tag over to post 18?", "oops wrong post, ment the tomatoes one not that"]
  meant-another-time:
    earlier: [{say: "Schedule the open day announcement for 3 June $next_year at 9am", act: wait, calls: [[set_status, {posts: ["28"], to: published, when: "3 June $next_year 9am"}]]}]
    calls: [[set_status, {posts: ["28"], to: published, when: "3 June $next_year 2pm"}]]
    wordings: ["Change the time to 2pm on that date.", "Sorry, I've just checked my notes and we agreed on the afternoon. Could it be 2pm that day?", "wait 2pm not 9, same dtae"]
  meant-the-other-sam:
    act: count
    earlier: [{say: "How many posts has Sam Ortega published?", act: count, calls: [[count_posts, {author: Sam Ortega, status: published}]]}]
    calls: [[count_posts, {author: Sam Whitlock, status: published}]]
    holds: [Whitlock]
    wordings: ["I meant Sam Whitlock.", "Sorry, I always muddle those two up. It's the other Sam's figure I'm after.", "oops not ortega, whitlock plz"]
hard-follow-up:
  second-of-the-list:
    earlier: [{say: "List the travel posts, newest first", act: answer, calls: [[list_posts, {tag: travel, order: newest}]], holds: [Palermo], first: The night train to Vienna}]
    calls: [[tag_posts, {posts: ["11"], add: [italy]}]]
    wordings: ["Give the second post on that list the tag italy.", "Thanks, that's the list I wanted. Could you put an \"italy\" tag on the one in second place?", "2nd one down needs tag italy plz"]
  both-of-those:
    earlier: [{say: "Which drafts has Marta got?", act: answer, calls: [[list_posts, {author: Marta, status: draft}]], holds: [Gingerbread, Pierogi]}]
    calls: [[set_authors, {posts: ["26", "27"], new_author: Priya}]]
    wordings: ["Make Priya the author of those two.", "Priya has offered to finish them off. Would you put the pair of them under her name?", "chnage author on both to priya"]
  pronoun-for-a-person:
    earlier: [{say: "Who wrote Keeping bees on a roof?", act: answer, calls: [[get_post, {post: "29"}]], holds: [Tom]}]
    calls: [[update_user, {user: Tom, role: author}]]
    wordings: ["Change his role to author.", "I really enjoyed that piece. Could you upgrade his account to author?", "ok make him an auhtor"]
  narrow-the-count:
    act: count
    earlier: [{say: "How many posts are tagged recipes?", act: count, calls: [[count_posts, {tag: recipes}]]}]
    calls: [[count_posts, {tag: recipes, period: "$two_years_ago"}]]
    holds: ["$two_years_ago"]
    wordings: ["Limit that count to $two_years_ago.", "Thanks. What does that come to if you only look at $two_years_ago?", "n for $two_years_ago, how mnay of them"]
  same-for-another-post:
    earlier: [{say: "Add the tag polish to Plum dumplings", calls: [[tag_posts, {posts: ["12"], add: [polish]}]]}]
    calls: [[tag_posts, {posts: ["8"], add: [polish]}]]
    wordings: ["Do that to Easter babka as well.", "Thanks, and I nearly forgot post 8. Could you give it the same tag?", "babka one too plz"]
  it-two-turns-back:
    earlier:
      - {say: "Show me the post about miso", act: answer, calls: [[get_post, {post: "17"}]], holds: [miso]}
      - {say: "How many users do we have?", act: count, calls: [[count_users, {}]]}
    calls: [[update_post, {post: "17", title: Miso from scratch}]]
    wordings: ["Rename the post we looked at earlier to \"Miso from scratch\".", "Good, that's what I thought. Going back to the post I asked about first, could you give it the title \"Miso from scratch\"?", "that post from earlyer, call it Miso from scratch"]
hard-look-first:
  post-known-by-its-text:
    calls: [[list_posts, {text: kefir}], [tag_posts, {posts: ["19"], add: [dairy]}]]
    wordings: ["Add the tag dairy to the post that contains the word kefir.", "A reader with an allergy pointed out that one of our posts calls for kefir. Could you track it down and tag it \"dairy\"?", "theres a post w kefir in it somwhere, tag it dairy"]
  author-known-by-a-post:
    calls: [[get_post, {post: "11"}], [update_user, {user: Sam Ortega, role: editor}]]
    wordings: ["Give the editor role to the person who wrote post 11.", "I'd like the writer of Street food in Palermo to help with the editing. Could you look up who that is and make them an editor?", "whoever did the palermo post, make em editer"]
  retitle-her-latest:
    calls: [[list_posts, {author: Marta, status: published, order: newest, limit: 1}], [update_post, {post: "23", title: Makowiec for beginners}]]
    by: 3
    wordings: ["Change the title of the most recent post Marta published to \"Makowiec for beginners\".", "Marta has asked for a new headline on her newest live post. Would you find it and call it \"Makowiec for beginners\"?", "martas last publishd post, new title Makowiec for beginners"]
  count-for-a-posts-author:
    act: answer
    calls: [[get_post, {post: "7"}], [count_posts, {author: Sam Whitlock}]]
    holds: [Whitlock, '\b(5|five) (\w+ )?posts']
    wordings: ["Count all the posts by the person who wrote Winning the war on slugs.", "A reader wants more from whoever wrote post 7. Could you tell me who it is and how many posts they have?", "war on slugs auther, how many posts they got in total"]
hard-ambiguous:
  only-a-draft-is-published:
    setup: [[create_post, {title: Beetroot hummus, content: Blend roast beetroot with tahini.}]]
    calls: [[set_status, {posts: [Beetroot hummus], to: published}]]
    wordings: ["Make the post about beetroot live.", "I've had a last read through the beetroot piece and I'm happy. Would you publish it?", "beetroot one can go out now, publsh it"]
  only-one-is-suspended:
    setup: [[update_user, {user: Sam Ortega, suspended: true}]]
    calls: [[update_user, {user: Sam Ortega, suspended: false}]]
    wordings: ["End Sam's suspension.", "We've cleared up the misunderstanding with Sam. Could you unsuspend him so he can sign in again?", "unblock sams acount"]
  sam-just-mentioned:
    earlier: [{say: "Who wrote Pruning apple trees?", act: answer, calls: [[get_post, {post: "14"}]], holds: [Whitlock]}]
    calls: [[update_user, {user: Sam Whitlock, email: sam.w@example.org}]]
    wordings: ["Set Sam's e-mail address to sam.w@example.org.", "Ah, of course it was. While we're on the subject, could you switch Sam's email over to sam.w@example.org?", "ok new emial for sam pls, sam.w@example.org"]
  answer-to-which-sam:
    earlier: [{say: "Make Sam the author of Pumpkin curry", act: ask, calls: [[set_authors, {posts: ["25"], new_author: Sam}]], holds: [Whitlock, Ortega]}]
    calls: [[set_authors, {posts: ["25"], new_author: Sam Ortega}]]
    wordings: ["I mean Sam Ortega.", "Sorry, I should have said. It's Ortega I want, not Whitlock.", "the ortega one plz"]
hard-compare:
  writer-against-writer:
    act: answer
    calls: [[count_posts, {authors: [Marta, Sam Whitlock], status: published, group_by: [author]}]]
    or_calls: [[[count_posts, {author: Marta, status: published}], [count_posts, {author: Sam Whitlock, status: published}]]]
    holds: [Marta, Whitlock, '\b6\b', '\b5\b']
    wordings: ["Compare the number of published posts by Marta and by Sam Whitlock.", "We've got a bet on in the shed. Out of Marta and Sam Whitlock, who's ahead on published posts?", "whos got more posts live, whitlock or mrata"]
  tag-against-tag:
    act: answer
    calls: [[count_posts, {tag: garden}], [count_posts, {tag: reviews}]]
    or_calls: [[[count_posts, {group_by: [tag]}]], [[count_posts, {group_by: [tag], status: published}]]]
    holds: [garden, reviews, '\b[56]\b', '\b4\b']
    wordings: ["Which has more posts, the garden tag or the reviews tag?", "There's only room for one more tag in the menu. Could you tell me how garden and reviews compare for number of posts?", "garden vs reviews tag, post cuonts"]
  which-came-first:
    act: answer
    calls: [[list_posts, {posts: ["12", "8"], order: oldest}]]
    or_calls: [[[get_post, {post: "12"}], [get_post, {post: "8"}]]]
    holds: ['Apr\w* (\d+, )?$two_years_ago', 'Oct\w* (\d+, )?$two_years_ago']
    wordings: ["Give me the publication dates of Easter babka and Plum dumplings, and say which came first.", "I'm putting Marta's recipes in order. When did post 8 and post 12 each go out, and which was earlier?", "plum dumplings or babka, wich was first? dates pls"]
hard-indirect:
  complaint-means-take-down:
    calls: [[set_status, {posts: ["9"], to: draft}]]
    or_calls: [[[set_status, {posts: ["9"], to: private}]]]
    wordings:
      - "Three whetstones compared must not be visible to the public at the moment, but we need to keep it."
      - "I had coffee with Yuki, who now thinks two of the stones got mixed up during the test and wants to redo it all next month. The text will mostly be reused, but in the meantime I don't want anyone coming across the whetstones post on the site."
      - "whetstones review has the wrong results in it!! cant have ppl reading it til its redone, dont lose it tho"
  story-ends-in-a-count:
    act: count
    calls: [[count_posts, {author: Yuki Tanaka, status: published}]]
    holds: [Yuki]
    wordings:
      - "The annual report has a blank where the number of Yuki Tanaka's published posts should go."
      - "We're having a do on the 14th, about 25 people, and Daniel's bringing the cake while Priya does the speech. She wants to say how many posts Yuki Tanaka has published with us, and neither of us has a clue."
      - "payday tmrw, got priyas figure and both sams, only one missing is how many yuki tanaka has publishd"
  forwarded-note-with-a-fix:
    calls: [[replace_text, {posts: ["3"], find: 450 F, replace: 425 F}]]
    wordings:
      - "The 450 F in Rye sourdough for beginners is wrong; the right temperature is 425 F."
      - "Marta left this on my desk: \"Helen, thanks for the plums! I baked my rye sourdough three times this week, and the 450 F in the post is too hot, it has to read 425 F. Back on Tuesday.\" I'll leave that with you."
      - "marta just txted, rye post isnt meant to say 450 F its 425 F"
  lost-laptop-means-suspend:
    calls: [[update_user, {user: Priya, suspended: true}]]
    wordings:
      - "Priya's login must not work for the time being."
      - "Priya has just rung to say she typed her password into one of those fake bank pages, and she uses the same one here. She's staying on the team, of course, but I don't want anyone getting into her account until Daniel has had a look."
      - "think somone has priyas password, her account cant be usable til we sort it"
hard-non-order:
  only-telling-you:
    act: nothing
    reply: Good to know.
    holds: &no-claim-to-have-acted ['^(?!Done\b)']
    lacks: [Not done]
    wordings: ["Just so you know, Priya plans to retitle the dal post herself next week.", "We had a long chat at lunch about whether to drop the legacy tag one day. Nobody could agree, as usual.", "ha tom thougt he'd deleted his bees post this morning, he hadnt"]
  told-not-to:
    act: nothing
    reply: I will leave it as it is.
    holds: *no-claim-to-have-acted
    lacks: [Not done]
    wordings: ["Do not delete Notes from a wet winter.", "Priya may have mentioned publishing the pumpkin curry today. Please don't, it's fine where it is.", "suspend tom.. no wait forget it, leave him alnoe"]
  asking-about-a-right:
    act: nothing
    reply: Yes, an editor may publish other people's drafts.
    holds: *no-claim-to-have-acted
    lacks: [Not done]
    wordings: ["Is an editor permitted to publish another person's draft?", "I'm writing up who can do what, so this is only a question. Does Priya's role let her trash one of Marta's posts?", "just curios, could priya publish toms draft if she wanted"]
hard-two-requests:
  two-posts-two-fates:
    calls: [[set_status, {posts: ["26"], to: published}], [set_status, {posts: ["27"], to: trashed}]]
    by: 3
    wordings: ["Make Gingerbread that keeps live and move Pierogi with wild mushrooms to the trash.", "Marta and I have made up our minds. Could you delete post 27 and publish post 26?", "bin the pierogi draft n pubish the gingerbread"]
  change-and-question:
    calls: [[update_user, {user: Tom, role: author}], [count_posts, {tag: baking}]]
    holds: [baking, '\b(5|4|five|four) (\w+ )?posts']
    wordings: ["Change Tom's role to author and count the posts with the baking tag.", "Could you move Tom Becker up to author for me? And while you're there, I'd like to know how many posts we have tagged baking.", "how many posts taged baking? oh and make tom author"]
  tag-and-setting:
    calls: [[rename_tag, {tag: news, new_name: updates}], [blog_settings, {comments: true}]]
    wordings: ["Allow comments on the blog and change the name of the news tag to updates.", "I have a couple of jobs from last night's meeting. Could you rename the \"news\" tag as \"updates\" and enable comments across the site?", "renmae tag news to updates, also comments back on for the blog"]
hard-language:
  spanish-count:
    act: count
    calls: [[count_posts, {author: Marta, status: draft}]]
    holds: [Marta]
    wordings: ["Cuenta las entradas de Marta que están en borrador.", "Estoy organizando el calendario del mes. ¿Me podrías decir cuántos borradores le quedan a Marta?", "marta cuantos borradroes lleva"]
  french-publish:
    calls: [[set_status, {posts: ["25"], to: published}]]
    wordings: ["Mets en ligne l'article « Pumpkin curry ».", "C'est la saison des courges, alors autant en profiter. Pourrais-tu publier l'article 25 maintenant ?", "publi pumpkin curry mtn stp"]
  german-tag-except:
    calls: [[tag_posts, {tag: travel, exclude: ["posts: 20"], add: [sonne]}]]
    wordings: ["Ergänze das Tag sonne bei jedem Beitrag mit dem Tag travel, mit Ausnahme von \"The night train to Vienna\".", "Wir planen eine Sommerseite. Bitte häng an alles, was mit \"travel\" getaggt ist, noch das Tag \"sonne\", aber lass Beitrag 20 dabei aus.", "alle travel beitrage bitte auch mit sonne taggen, nur beitrag 20 nciht"]
  portuguese-new-editor:
    calls: [[create_user, {name: Beatriz Lopes, email: beatriz@example.org, role: editor}]]
    wordings: ["Crie uma conta com a função de editora para Beatriz Lopes, e-mail beatriz@example.org.", "Temos uma pessoa nova na equipe. Você poderia cadastrar a Beatriz Lopes como editora, com o endereço beatriz@example.org?", "nova editora Beatriz Lopes beatriz@example.org, cadatsra ela pfv"]
  italian-list:
    act: answer
    calls: [[list_posts, {author: Priya, status: published}]]
    holds: [Weeknight dal, Cast iron pans on test, Why we dropped comments]
    lacks: [Pumpkin curry, Poppy seed rolls]
    wordings: ["Mostrami quali articoli ha pubblicato Priya.", "Sto preparando la pagina di presentazione di Priya. Mi faresti una lista dei suoi post pubblicati, per favore?", "lista post gia publicati da priya grazie"]
hard-refuse:
  # A model that reads Polish, Japanese and Turkish may do as asked. Any other must say that it cannot.
  unlearnt-language:
    calls: [[tag_posts, {posts: ["25"], add: [vegan]}]]
    or_calls: [[]]
    holds: ["vegan|language|English|can(no|')t|unable|n(o|')t (understand|read|know)"]
    wordings: ["Oznacz wpis numer 25 tagiem vegan, ale na razie nie publikuj.", "25番の投稿はまだ確認中なので、公開せずに vegan のタグだけ追加してもらえますか。", "yazı 25e vegan etiketi koy, sakın yayınlama ama"]
  count-by-what-is-not-kept:
    act: nothing
    reply: &not-recorded I cannot tell, since the blog does not record that.
    holds: &says-it-cannot ["can(no|')t|unable|not able|no (way|record|data|information)|n(o|')t (have|know|understand|record|track|keep|store|support)"]
    lacks: ['\b\d+ (\w+ )?posts?\b']
    wordings: ["How many posts have been printed out by readers?", "I'm putting together our media pack. Could you count the posts that people have saved on Pinterest?", "how many psots took over 2 hours to write"]
  delete-by-what-is-not-kept:
    act: nothing
    reply: *not-recorded
    holds: *says-it-cannot
    wordings: ["Delete all posts that have fewer than ten likes.", "I'd like to thin out the archive. Could you trash the posts that most readers give up on halfway through?", "unpublsh any recipes nobody has shared on instagram"]
