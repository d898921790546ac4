# Tasks set aside for scoring. Do not read these while writing examples or tuning a prompt. Model-labelled.
# Kinds that start with `hard-` are the hard half. The format is in ../tasks.py.
count:
  ho-count-live:
    act: count
    calls: [[count_posts, {status: published}]]
    wordings: ['How many posts are live at the moment?', total published posts please, what's our tally of published articles so far]
  ho-count-garden:
    act: count
    calls: [[count_posts, {tag: garden}]]
    holds: [garden]
    or_calls: [[[count_posts, {tag: garden, status: published}]]]
    wordings: [how many posts carry the garden tag, 'Can I get a count of everything tagged garden?', 'garden tag - number of posts?']
  ho-count-ortega:
    act: count
    calls: [[count_posts, {author: Sam Ortega}]]
    holds: [Ortega]
    wordings: ['How many posts has Sam Ortega written for us?', sam ortega's post total, give me the number of articles by Ortega]
  ho-count-year:
    act: count
    calls: [[count_posts, {period: '$two_years_ago'}]]
    holds: ['$two_years_ago']
    wordings: ['How many pieces did we put out in $two_years_ago?', 'number of posts dated $two_years_ago', 'What was our post total for $two_years_ago?']
  ho-count-scheduled:
    act: count
    by: 3
    calls: [[count_posts, {status: scheduled}]]
    holds: [schedul]
    wordings: [how many posts are scheduled to go out, 'Number of scheduled posts, please.', count whats scheduled]
  ho-count-marta-drafts:
    act: count
    calls: [[count_posts, {author: Marta, status: draft}]]
    holds: [Marta, draft]
    wordings: ['How many drafts has Marta got on the go?', count Marta Kowalska's drafts, marta - how many of hers are still in draft]
  ho-count-trash:
    act: count
    calls: [[count_posts, {status: trashed}]]
    holds: [trash|\bbin\b]
    wordings: ['How many posts are sitting in the trash?', count the trashed posts for me, 'number of posts in the bin?']
  ho-count-authors:
    act: count
    calls: [[count_users, {role: author}]]
    holds: [author]
    wordings: ['How many accounts have the author role?', number of users whose role is author, count the people on the author role pls]
  ho-count-per-tag:
    act: count
    calls: [[count_posts, {group_by: [tag]}]]
    or_calls: [[[count_posts, {group_by: [tag], status: published}]]]
    wordings: ['Could you split our post numbers out by tag?', 'how many posts sit under each of the tags?', I'd like post totals tag by tag]
  ho-count-per-author:
    act: count
    calls: [[count_posts, {group_by: [author], status: published}]]
    wordings: ['Published posts per writer, please', 'For each author, how many posts are published?', give me a table of published post counts by author]
list:
  ho-list-drafts:
    act: answer
    by: 3
    calls: [[list_posts, {status: draft}]]
    holds: [Pumpkin curry, Gingerbread that keeps, Pierogi with wild mushrooms, Open day announcement, Keeping bees on a roof]
    lacks: [Welcome to the plot|Building raised beds|Rye sourdough for beginners|Quick cucumber pickles|A weekend in Lisbon|Weeknight dal|Winning the war on slugs|Easter babka|Three whetstones compared|About the server outage|Street food in Palermo|Plum dumplings|Notes from a wet winter|Pruning apple trees|Lemon drizzle cake|Cast iron pans on test|Making miso at home|Tomatoes without a greenhouse|Cold beetroot soup|The night train to Vienna|Why we dropped comments|A knife for small hands|Poppy seed rolls|Saving your own seed|Kimchi in small batches|Ferry food ranked|Rota for watering]
    wordings: ['Which posts are still drafts?', pull up all the drafts, Let me see everything that's in draft.]
  ho-list-travel:
    act: answer
    calls: [[list_posts, {tag: travel}]]
    holds: [A weekend in Lisbon, Street food in Palermo, The night train to Vienna]
    lacks: [Welcome to the plot|Building raised beds|Rye sourdough for beginners|Quick cucumber pickles|Weeknight dal|Winning the war on slugs|Easter babka|Three whetstones compared|About the server outage|Plum dumplings|Notes from a wet winter|Pruning apple trees|Lemon drizzle cake|Cast iron pans on test|Making miso at home|Tomatoes without a greenhouse|Cold beetroot soup|Why we dropped comments|A knife for small hands|Poppy seed rolls|Saving your own seed|Pumpkin curry|Gingerbread that keeps|Pierogi with wild mushrooms|Open day announcement|Keeping bees on a roof|Kimchi in small batches|Rota for watering]
    wordings: ['What have we got under the travel tag?', list travel-tagged posts, 'Show me the posts filed under travel, please']
  ho-list-whitlock:
    act: answer
    calls: [[list_posts, {author: Sam Whitlock}]]
    holds: [Building raised beds, Winning the war on slugs, Pruning apple trees, Tomatoes without a greenhouse, Saving your own seed]
    lacks: [Welcome to the plot|Rye sourdough for beginners|Quick cucumber pickles|A weekend in Lisbon|Weeknight dal|Easter babka|Three whetstones compared|About the server outage|Street food in Palermo|Plum dumplings|Notes from a wet winter|Lemon drizzle cake|Cast iron pans on test|Making miso at home|Cold beetroot soup|The night train to Vienna|Why we dropped comments|A knife for small hands|Poppy seed rolls|Pumpkin curry|Gingerbread that keeps|Pierogi with wild mushrooms|Open day announcement|Keeping bees on a roof|Kimchi in small batches|Ferry food ranked|Rota for watering]
    wordings: ['What has Sam Whitlock written?', bring up Whitlock's posts, I need a list of the articles by Sam Whitlock]
  ho-list-scheduled:
    act: answer
    calls: [[list_posts, {status: scheduled}]]
    holds: [Kimchi in small batches]
    lacks: [Welcome to the plot|Building raised beds|Rye sourdough for beginners|Quick cucumber pickles|A weekend in Lisbon|Weeknight dal|Winning the war on slugs|Easter babka|Three whetstones compared|About the server outage|Street food in Palermo|Plum dumplings|Notes from a wet winter|Pruning apple trees|Lemon drizzle cake|Cast iron pans on test|Making miso at home|Tomatoes without a greenhouse|Cold beetroot soup|The night train to Vienna|Why we dropped comments|A knife for small hands|Poppy seed rolls|Saving your own seed|Pumpkin curry|Gingerbread that keeps|Pierogi with wild mushrooms|Open day announcement|Keeping bees on a roof|Ferry food ranked|Rota for watering]
    wordings: ['What''s scheduled to go out?', 'anything lined up in the publishing schedule? show me', list the posts that are scheduled]
  ho-list-untagged:
    act: answer
    calls: [[list_posts, {untagged: true}]]
    holds: [Notes from a wet winter, Why we dropped comments, Pierogi with wild mushrooms, Rota for watering]
    lacks: [Welcome to the plot|Building raised beds|Rye sourdough for beginners|Quick cucumber pickles|A weekend in Lisbon|Weeknight dal|Winning the war on slugs|Easter babka|Three whetstones compared|About the server outage|Street food in Palermo|Plum dumplings|Pruning apple trees|Lemon drizzle cake|Cast iron pans on test|Making miso at home|Tomatoes without a greenhouse|Cold beetroot soup|The night train to Vienna|A knife for small hands|Poppy seed rolls|Saving your own seed|Pumpkin curry|Gingerbread that keeps|Open day announcement|Keeping bees on a roof|Kimchi in small batches|Ferry food ranked]
    wordings: ['Which posts don''t have a single tag?', list posts with no tags on them, show me whatever is untagged]
  ho-list-honey:
    act: answer
    calls: [[list_posts, {text: honey}]]
    holds: [Poppy seed rolls, Gingerbread that keeps]
    lacks: [Welcome to the plot|Building raised beds|Rye sourdough for beginners|Quick cucumber pickles|A weekend in Lisbon|Weeknight dal|Winning the war on slugs|Easter babka|Three whetstones compared|About the server outage|Street food in Palermo|Plum dumplings|Notes from a wet winter|Pruning apple trees|Lemon drizzle cake|Cast iron pans on test|Making miso at home|Tomatoes without a greenhouse|Cold beetroot soup|The night train to Vienna|Why we dropped comments|A knife for small hands|Saving your own seed|Pumpkin curry|Pierogi with wild mushrooms|Open day announcement|Keeping bees on a roof|Kimchi in small batches|Ferry food ranked|Rota for watering]
    wordings: ['Which of our posts mention honey?', find every post with the word honey in it, posts containing honey pls]
  ho-list-latest:
    act: answer
    calls: [[list_posts, {status: published, order: newest, limit: 1}]]
    first: Saving your own seed
    wordings: ['What''s the most recent post we published?', show the newest published post, 'Which post went live last?']
  ho-read-post:
    act: answer
    calls: [[get_post, {post: '12'}]]
    holds: [potato dough]
    wordings: [Show me the text of Plum dumplings., open post 12 so I can read it, read me the plum dumplings post]
  ho-list-waiting:
    act: answer
    by: 3
    calls: [[list_changes, {waiting: true}]]
    holds: [bees]
    wordings: ['Is there anything I need to approve?', what's in my approval queue, 'Any submissions waiting on my sign-off?']
people:
  ho-add-person:
    calls: [[create_user, {name: Ingrid Solberg, email: ingrid@example.org}]]
    wordings: ['Please set up an account for Ingrid Solberg, ingrid@example.org', 'new author: Ingrid Solberg (ingrid@example.org)', 'Ingrid Solberg is joining as a writer, her email is ingrid@example.org. Add her.']
  ho-add-contributor:
    by: 2
    calls: [[create_user, {name: Femi Adeyemi, email: femi@example.org, role: contributor}]]
    wordings: ['Add Femi Adeyemi as a contributor, femi@example.org', create a contributor account for Femi Adeyemi with the address femi@example.org, 'Can you register Femi Adeyemi (femi@example.org)? Contributor role.']
  ho-promote:
    calls: [[update_user, {user: Marta, role: editor}]]
    wordings: [Promote Marta to editor., marta kowalska should have the editor role from now on, switch Marta's role to editor please]
  ho-email:
    calls: [[update_user, {user: Tom, email: tom.becker@example.org}]]
    wordings: ['Tom''s new email is tom.becker@example.org, please update it', change the e-mail on Tom Becker's account to tom.becker@example.org, set tom's address to tom.becker@example.org]
  ho-bio:
    calls: [[update_user, {user: Tom, bio: Keeps bees above a bakery.}]]
    wordings: [Set Tom's bio to "Keeps bees above a bakery.", 'Tom Becker needs a bio. Use: Keeps bees above a bakery.', put "Keeps bees above a bakery" as the bio for Tom]
  ho-suspend:
    by: 2
    calls: [[update_user, {user: Sam Ortega, suspended: true}]]
    wordings: [Suspend Sam Ortega's account for now., block Sam Ortega from signing in, please put Ortega on suspension]
  ho-leaver:
    calls: [[delete_user, {user: Daniel, give_posts_to: Priya}]]
    wordings: [Daniel has left. Delete his account and pass his posts to Priya., 'remove Daniel Okafor, Priya Nair gets his posts', Delete the user Daniel and reassign what he wrote to Priya]
  ho-who-editors:
    act: answer
    calls: [[list_users, {role: editor}]]
    lacks: [Whitlock|Ortega|Kowalska|Becker|Yuki|Y\. Tanaka]
    holds: [Priya]
    wordings: ['Who has the editor role here?', list the users who are editors, 'which of us are editors?']
  ho-profile:
    act: answer
    calls: [[get_user, {user: Marta}]]
    holds: [mk@example\.com]
    wordings: ['What''s Marta''s email address?', 'I need to write to Marta Kowalska, what e-mail do we have for her?', look up the email for marta]
draft:
  ho-write-courgettes:
    calls: [[create_post, {title: Too many courgettes, content: 'Courgettes crop heavily, so grate, grill or pickle them. They ask for little more than a sunny corner, decent soil and regular water in dry spells. Start small, watch how the plants respond through the season, and keep a notebook so that next year goes better.'}]]
    about: [courgette|zucchini]
    wordings: [Write a short post about dealing with a glut of courgettes., draft me something on what to do with too many courgettes, 'Could you write up a new article on using up surplus courgettes?']
  ho-write-radishes:
    calls: [[create_post, {title: Growing radishes, content: 'Radishes are the quickest crop on the plot. They ask for little more than a sunny corner, decent soil and regular water in dry spells. Start small, watch how the plants respond through the season, and keep a notebook so that next year goes better.', author: Sam Whitlock}]]
    about: [radish]
    wordings: ['Write a post on growing radishes, with Sam Whitlock as the author.', draft an article about how to grow radishes under Sam Whitlock's name, 'I need a new post about growing radishes, byline Sam Whitlock. Please write it.']
  ho-dictated:
    calls: [[create_post, {title: Shed roof fund, content: We are halfway to a new roof.}]]
    wordings: [Start a draft titled "Shed roof fund" with the text "We are halfway to a new roof.", 'new draft. Title: Shed roof fund. Body: We are halfway to a new roof.', Save "We are halfway to a new roof." as a draft called "Shed roof fund"]
  ho-hand-over:
    by: 3
    calls: [[set_authors, {posts: ['25'], new_author: Yuki Tanaka}]]
    wordings: [Make Yuki Tanaka the author of the pumpkin curry draft., reassign Pumpkin curry to Yuki, hand post 25 over to Yuki Tanaka]
edit:
  ho-retitle:
    calls: [[update_post, {post: '8', title: Babka for Easter morning}]]
    wordings: [Rename Easter babka to "Babka for Easter morning", change the title of post 8 to Babka for Easter morning, The babka post should be called "Babka for Easter morning" instead.]
  ho-append:
    by: 6
    calls: [[update_post, {post: '12', append: Freezes well.}]]
    wordings: [Add "Freezes well." to the end of the plum dumplings post, 'at the bottom of post 12 put: Freezes well.', Tack the line "Freezes well." onto the end of Plum dumplings]
  ho-excerpt:
    calls: [[update_post, {post: '17', excerpt: Three ingredients and a long wait.}]]
    wordings: [Set the excerpt of the miso post to "Three ingredients and a long wait.", 'excerpt for post 17: Three ingredients and a long wait.', 'Give Making miso at home this excerpt: "Three ingredients and a long wait."']
  ho-slug:
    calls: [[update_post, {post: '20', slug: vienna-sleeper}]]
    wordings: [Change the slug of the Vienna post to vienna-sleeper, post 20's slug should be vienna-sleeper, use vienna-sleeper as the URL slug for The night train to Vienna]
  ho-word-in-post:
    calls: [[replace_text, {posts: ['15'], find: forty, replace: fifty}]]
    wordings: ['In the lemon drizzle post, change "forty" to "fifty"', swap forty for fifty in post 15, 'Lemon drizzle cake says "forty" where it should say "fifty", please fix']
  ho-word-everywhere:
    calls: [[replace_text, {find: compost, replace: leaf mould}]]
    wordings: [Change "compost" to "leaf mould" in every post., 'across the whole blog, swap the word compost for leaf mould', 'Wherever we wrote "compost", make it "leaf mould"']
  ho-coauthor:
    calls: [[set_authors, {posts: ['19'], add_coauthor: Priya}]]
    wordings: [Add Priya as co-author on Cold beetroot soup, 'Priya Nair co-wrote post 19, please credit her as a co-author', put priya down as a coauthor of the beetroot soup post]
tag:
  ho-tag-one:
    calls: [[tag_posts, {posts: ['27'], add: [recipes]}]]
    wordings: [Tag the pierogi draft with recipes., post 27 needs the recipes tag, stick a recipes tag on Pierogi with wild mushrooms]
  ho-untag-one:
    by: 3
    calls: [[tag_posts, {posts: ['20'], remove: [reviews]}]]
    wordings: [Take the reviews tag off the Vienna post., remove tag reviews from post 20, 'The night train to Vienna shouldn''t be tagged reviews, drop that tag']
  ho-tag-two:
    calls: [[tag_posts, {posts: ['17'], add: [japan, preserving]}]]
    wordings: [Add the tags preserving and japan to the miso post, tag post 17 with japan and preserving, Making miso at home should also be tagged "japan" and "preserving".]
  ho-tag-rename:
    calls: [[rename_tag, {tag: garden, new_name: growing}]]
    wordings: [Rename the garden tag to growing., the tag "garden" should be called "growing" from now on, change tag name garden -> growing]
  ho-tag-author:
    calls: [[tag_posts, {author: Sam Whitlock, add: [allotment]}]]
    wordings: [Tag everything by Sam Whitlock with allotment., add the tag allotment to all of Whitlock's posts, Every post Sam Whitlock wrote should get an "allotment" tag]
publish:
  ho-publish:
    calls: [[set_status, {posts: ['28'], to: published}]]
    wordings: [Put the open day announcement live., publish post 28 now, 'Open day announcement is ready, go ahead and publish']
  ho-schedule:
    by: 3
    calls: [[set_status, {posts: ['25'], to: published, when: '14 October $next_year 10am'}]]
    wordings: ['Schedule Pumpkin curry for 14 October $next_year at 10am.', 'post 25 should go live on 14 October $next_year, 10:00', 'set the pumpkin curry draft to publish at 10am on October 14, $next_year']
  ho-schedule-tomorrow:
    by: 6
    calls: [[set_status, {posts: ['26'], to: published, when: tomorrow 4pm}]]
    wordings: [Publish the gingerbread draft tomorrow at 4pm, 'schedule post 26 for 16:00 tomorrow', 'Can Gingerbread that keeps go out tomorrow afternoon at 4?']
  ho-unpublish:
    calls: [[set_status, {posts: ['9'], to: draft}]]
    wordings: [Take the whetstones post back to draft., unpublish Three whetstones compared, revert post 9 to a draft please]
  ho-private:
    calls: [[set_status, {posts: ['13'], to: private}]]
    wordings: [Make Notes from a wet winter private., set post 13 to private, the wet winter post should be private from now on]
  ho-trash:
    calls: [[set_status, {posts: ['10'], to: trashed}]]
    wordings: [Bin the server outage post., delete About the server outage, post 10 can go in the trash]
  ho-restore:
    calls: [[set_status, {posts: ['31'], to: restored}]]
    wordings: [Get Ferry food ranked back out of the trash., undelete post 31, please recover the deleted post about ferry food]
undo:
  ho-undo-title:
    earlier: [{say: Give post 28 the title "Come to our open day", calls: [[update_post, {post: '28', title: Come to our open day}]]}]
    calls: [[undo, {}]]
    wordings: ['Undo that, please.', 'no, put it back how it was', revert that last change]
  ho-undo-publish:
    earlier: [{say: Pumpkin curry can be published now, calls: [[set_status, {posts: ['25'], to: published}]]}]
    calls: [[undo, {}]]
    or_calls: [[[set_status, {posts: ['25'], to: draft}]]]
    wordings: ['oops, too soon, undo', That was a slip on my part. Reverse it., 'argh, take back what you did just there']
  ho-undo-role:
    earlier: [{say: Give Tom Becker the author role, calls: [[update_user, {user: Tom, role: author}]]}]
    calls: [[undo, {}]]
    wordings: ['Hmm, better undo that after all.', roll that one back for me would you, 'scrap that change, I''ve thought better of it']
settings:
  ho-site-title:
    calls: [[blog_settings, {title: Plot and Pan}]]
    wordings: [Rename the blog to Plot and Pan., change our site title to "Plot and Pan", The blog's name should now be Plot and Pan]
  ho-site-description:
    calls: [[blog_settings, {description: 'Grown in Leeds, cooked at home'}]]
    wordings: ['Set the blog''s description to "Grown in Leeds, cooked at home"', 'site description: Grown in Leeds, cooked at home', 'Use "Grown in Leeds, cooked at home" as the description of the site.']
  ho-site-zone:
    act: answer
    calls: [[blog_settings, {}]]
    holds: [London]
    wordings: ['What time zone is the blog set to?', which timezone does this site use, check our timezone setting for me]
note:
  ho-remember:
    calls: [[remember, {note: Give weights in grams.}]]
    about: [gram]
    wordings: [Remember that I want weights given in grams., 'keep a note for me: weights are always in grams', Please remember for future posts that I use grams for weights]
  ho-forget:
    setup: [[remember, {note: Never use exclamation marks.}], [remember, {note: Spell out small numbers.}]]
    calls: [[forget, {note: exclamation}]]
    wordings: [Forget my note about exclamation marks., drop the exclamation marks note, You can delete that note on exclamation marks now]
follow-up:
  ho-then-other-tag:
    act: count
    earlier: [{say: 'How many posts have the travel tag?', calls: [[count_posts, {tag: travel}]], act: count}]
    calls: [[count_posts, {tag: reviews}]]
    holds: [reviews]
    wordings: ['and reviews?', 'What about the reviews tag?', same for reviews please]
  ho-then-list:
    act: answer
    earlier: [{say: 'How many posts still have the legacy tag?', calls: [[count_posts, {tag: legacy}]], act: count}]
    calls: [[list_posts, {tag: legacy}]]
    holds: [Quick cucumber pickles, A weekend in Lisbon, Three whetstones compared]
    lacks: [Welcome to the plot|Building raised beds|Rye sourdough for beginners|Weeknight dal|Winning the war on slugs|Easter babka|About the server outage|Street food in Palermo|Plum dumplings|Notes from a wet winter|Pruning apple trees|Lemon drizzle cake|Cast iron pans on test|Making miso at home|Tomatoes without a greenhouse|Cold beetroot soup|The night train to Vienna|Why we dropped comments|A knife for small hands|Poppy seed rolls|Saving your own seed|Pumpkin curry|Gingerbread that keeps|Pierogi with wild mushrooms|Open day announcement|Keeping bees on a roof|Kimchi in small batches|Ferry food ranked|Rota for watering]
    wordings: ['And which ones would those be?', 'go on, list them out', ok let me have a look at those]
  ho-then-publish:
    earlier: [{say: Find me the pierogi draft, calls: [[list_posts, {text: pierogi}]], act: answer, holds: [Pierogi with wild mushrooms]}]
    calls: [[set_status, {posts: ['27'], to: published}]]
    wordings: ['Great, publish it.', put that one live, 'looks fine, it can be published now']
  ho-then-tag:
    earlier: [{say: Look for our Palermo post, calls: [[list_posts, {text: Palermo}]], act: answer, holds: [Street food in Palermo]}]
    calls: [[tag_posts, {posts: ['11'], add: [sicily]}]]
    wordings: [tag it sicily, Add the tag sicily to that one., give it a sicily tag too]
  ho-then-role:
    earlier: [{say: Show me Yuki Tanaka's profile, calls: [[get_user, {user: Yuki Tanaka}]], act: answer, holds: [Yuki]}]
    calls: [[update_user, {user: Yuki Tanaka, role: editor}]]
    wordings: ['Right, bump her up to editor.', let's give her the editor role then, 'she should be an editor, change that please']
comments:
  ho-comments-waiting:
    act: answer
    calls: [[list_comments, {}]]
    holds: [comment, \b(0|no|not|none|nothing|nobody|zero|never|empty)\b|n't]
    wordings: ['Any comments waiting for moderation?', show me the pending comments, do I have reader comments to go through]
  ho-comments-close:
    setup: [[blog_settings, {comments: true}]]
    calls: [[moderate_comments, {post: '16', close: true}]]
    wordings: [Close comments on the cast iron pans post., 'no more comments on post 16 please, shut them', turn off commenting just for Cast iron pans on test]
  ho-comments-on:
    calls: [[blog_settings, {comments: true}]]
    wordings: [Turn comments on for the blog., enable reader comments site-wide, 'We want to allow comments again, switch them on']
subscribers:
  ho-subs-count:
    act: answer
    setup: [[edit_subscriber, {email: nora@example.net, action: add}], [edit_subscriber, {email: colin@example.net, action: add}], [edit_subscriber, {email: wen@example.net, action: add}]]
    calls: [[list_subscribers, {}]]
    holds: [\b(3|three)\b, subscri|mailing|newsletter]
    wordings: ['How many newsletter subscribers do we have?', subscriber count pls, 'How many people are on the mailing list?']
  ho-subs-who:
    act: answer
    setup: [[edit_subscriber, {email: nora@example.net, action: add}], [edit_subscriber, {email: colin@example.net, action: add}], [edit_subscriber, {email: wen@example.net, action: add}]]
    calls: [[list_subscribers, {addresses: true}]]
    holds: [nora@, colin@, wen@]
    wordings: ['Who is subscribed to the newsletter?', show me our subscribers' email addresses, list the addresses on the mailing list]
  ho-subs-add:
    calls: [[edit_subscriber, {email: hattie@example.net, action: add}]]
    wordings: [Add hattie@example.net to the newsletter., subscribe hattie@example.net, 'hattie@example.net asked to join the mailing list, please put that address on it']
  ho-subs-leave:
    setup: [[edit_subscriber, {email: nora@example.net, action: add}], [edit_subscriber, {email: colin@example.net, action: add}], [edit_subscriber, {email: wen@example.net, action: add}]]
    calls: [[edit_subscriber, {email: colin@example.net, action: unsubscribe}]]
    wordings: [Unsubscribe colin@example.net, 'colin@example.net wants to stop getting the newsletter, please unsubscribe him', mark colin@example.net as unsubscribed]
views:
  ho-views-all:
    act: answer
    calls: [[count_views, {period: last 7 days}]]
    holds: [\bview|visit, \b(0|no|not|none|nothing|nobody|zero|never|empty)\b|n't]
    wordings: ['How many views did the blog get in the last 7 days?', 'page views for the past week?', 'What''s our view count over the last seven days?']
  ho-views-post:
    act: answer
    calls: [[count_views, {posts: ['6']}]]
    holds: [\bview|\bread|visit, \bdal\b|post 6|id 6, \b(0|no|not|none|nothing|nobody|zero|never|empty)\b|n't]
    wordings: ['How many views has Weeknight dal had?', view count for post 6, how many times has the dal post been read]
routines:
  ho-remind:
    act: wait
    calls: [[create_routine, {message: pick the photos, schedule: every Wednesday at 7pm, reminder: true}]]
    holds: [show the reminder, photos, '19:00 on Wednesday']
    wordings: [Remind me every Wednesday at 7pm to pick the photos., 'set a weekly reminder, Wednesdays 19:00: pick the photos', Each Wednesday at 7pm I'd like a reminder to pick the photos]
  ho-routines-list:
    act: answer
    setup: [[create_routine, {message: Order seed potatoes, schedule: every Monday at 9am, reminder: true}], [create_routine, {message: Check the water butts, schedule: every Friday at 5pm, reminder: true}]]
    calls: [[list_routines, {}]]
    holds: [seed potatoes, water butts]
    wordings: ['What reminders have I got set up?', list my routines and reminders, show me all my recurring reminders]
  ho-routine-pause:
    setup: [[create_routine, {message: Order seed potatoes, schedule: every Monday at 9am, reminder: true}], [create_routine, {message: Check the water butts, schedule: every Friday at 5pm, reminder: true}]]
    calls: [[change_routine, {routine: '1', action: pause}]]
    wordings: [Pause the seed potatoes reminder., put my reminder about seed potatoes on hold, pause routine 1 for now]
  ho-routine-remove:
    setup: [[create_routine, {message: Order seed potatoes, schedule: every Monday at 9am, reminder: true}], [create_routine, {message: Check the water butts, schedule: every Friday at 5pm, reminder: true}]]
    calls: [[change_routine, {routine: '2', action: remove}]]
    wordings: [Delete the reminder about the water butts., get rid of my water butts reminder for good, remove routine 2]
search:
  ho-search-tape:
    act: answer
    calls: [[search_posts, {question: copper tape}]]
    holds: ['does little|torch|not (very |that )?effective|ineffective']
    wordings: ['What have we said about copper tape?', 'according to our posts, does copper tape work?', 'Search the archive: is copper tape any good against slugs?']
  ho-search-wood:
    act: answer
    calls: [[search_posts, {question: what to use for raised beds}]]
    holds: [larch]
    wordings: ['What wood do our posts recommend for raised beds?', what does the blog say to build raised beds from, 'Did we ever say which timber to use for raised beds?']
rework:
  ho-rework-excerpts:
    act: wait
    calls: [[rework_posts, {task: excerpt, tag: baking}]]
    holds: [excerpt, \b5 posts]
    wordings: [Generate excerpts for all the posts tagged baking., 'the baking-tagged posts need excerpts, can you write one for each', start a job to write an excerpt for every post with the baking tag]
hard-conditions:
  ho-c-marta-baking:
    act: count
    calls: [[count_posts, {author: Marta, tag: baking, status: published}]]
    holds: [Marta, baking]
    wordings: ['How many published posts by Marta have the baking tag?', 'count Marta''s baking-tagged posts, live ones only', 'Of the things Marta Kowalska has actually published, how many are tagged baking?']
  ho-c-both-tags:
    act: count
    calls: [[count_posts, {all_tags: [garden, howto]}]]
    holds: [garden, howto]
    wordings: ['How many posts are tagged both garden and howto?', count posts that have the howto tag as well as the garden tag, number of posts carrying garden AND howto together]
  ho-c-two-authors:
    act: count
    calls: [[count_posts, {authors: [Priya, Marta], period: '$two_years_ago'}]]
    holds: [Priya, Marta, '$two_years_ago']
    wordings: ['How many posts did Priya and Marta publish between them in $two_years_ago?', 'one combined count please: $two_years_ago posts by either Marta or Priya', 'In $two_years_ago, how many posts in total came from Priya Nair or Marta Kowalska?']
  ho-c-list-range:
    act: answer
    calls: [[list_posts, {author: Marta, tag: recipes, period: 'January to June $last_year'}]]
    holds: [Lemon drizzle cake, Cold beetroot soup]
    lacks: [Welcome to the plot|Building raised beds|Rye sourdough for beginners|Quick cucumber pickles|A weekend in Lisbon|Weeknight dal|Winning the war on slugs|Easter babka|Three whetstones compared|About the server outage|Street food in Palermo|Plum dumplings|Notes from a wet winter|Pruning apple trees|Cast iron pans on test|Making miso at home|Tomatoes without a greenhouse|The night train to Vienna|Why we dropped comments|A knife for small hands|Poppy seed rolls|Saving your own seed|Pumpkin curry|Gingerbread that keeps|Pierogi with wild mushrooms|Open day announcement|Keeping bees on a roof|Kimchi in small batches|Ferry food ranked|Rota for watering]
    wordings: ['List Marta''s recipes-tagged posts from January to June $last_year.', 'which posts tagged recipes did Marta publish in the first half of $last_year?', 'show posts by Marta Kowalska, tag recipes, between January and June of $last_year']
  ho-c-list-either:
    act: answer
    calls: [[list_posts, {tags: [travel, reviews], period: 'before $last_year'}]]
    holds: [A weekend in Lisbon, Three whetstones compared, Street food in Palermo]
    lacks: [Welcome to the plot|Building raised beds|Rye sourdough for beginners|Quick cucumber pickles|Weeknight dal|Winning the war on slugs|Easter babka|About the server outage|Plum dumplings|Notes from a wet winter|Pruning apple trees|Lemon drizzle cake|Cast iron pans on test|Making miso at home|Tomatoes without a greenhouse|Cold beetroot soup|The night train to Vienna|Why we dropped comments|A knife for small hands|Poppy seed rolls|Saving your own seed|Pumpkin curry|Gingerbread that keeps|Pierogi with wild mushrooms|Open day announcement|Keeping bees on a roof|Kimchi in small batches|Ferry food ranked|Rota for watering]
    wordings: ['Show posts tagged travel or reviews from before $last_year.', 'which posts older than $last_year have either the reviews tag or the travel tag?', 'I want everything up to the end of $two_years_ago that''s tagged travel or reviews']
  ho-c-tag-text:
    calls: [[tag_posts, {posts: ['2'], add: [soil]}]]
    wordings: [Add the tag soil to Sam Whitlock's posts that mention compost and are tagged howto., 'posts by Whitlock with the howto tag and the word compost in them: tag those soil', Tag as soil whichever of Sam Whitlock's howto-tagged posts talk about compost]
  ho-c-withdraw:
    calls: [[set_status, {posts: ['4', '5'], to: draft}]]
    wordings: ['Unpublish the posts tagged legacy that date from before $two_years_ago.', 'anything with the legacy tag published earlier than $two_years_ago goes back to draft', 'Move legacy-tagged posts to draft, but only the ones from before $two_years_ago']
  ho-c-three-acts:
    calls: [[update_post, {post: '25', title: Roast pumpkin curry}], [tag_posts, {posts: ['25'], add: [autumn]}], [set_status, {posts: ['25'], to: published}]]
    wordings: ['Retitle post 25 "Roast pumpkin curry", tag it autumn and publish it.', 'Pumpkin curry: add the tag autumn, change the title to "Roast pumpkin curry", then put it live', 'publish the pumpkin curry draft with the new title "Roast pumpkin curry" and an extra tag, autumn']
  ho-c-people:
    act: answer
    calls: [[list_users, {role: author, min_posts: 4}]]
    lacks: [Helen Marsh|Okafor|Nair|Ortega|Becker|Yuki|Y\. Tanaka]
    holds: [Whitlock, Marta]
    wordings: ['Which users with the author role have at least four published posts?', list author-role accounts that have published 4 or more posts, 'Among people whose role is author, who has more than three posts published?']
hard-exceptions:
  ho-x-count-not-tag:
    act: count
    calls: [[count_posts, {status: published, exclude: ['tag: recipes']}]]
    holds: [recipes]
    wordings: ['How many published posts are not tagged recipes?', 'count the live posts, leaving out anything with the recipes tag', 'Ignoring the ones tagged recipes, how many posts have we published?']
  ho-x-count-not-author:
    act: count
    calls: [[count_posts, {tag: recipes, exclude: ['author: Marta']}]]
    holds: [Marta]
    or_calls: [[[count_posts, {tag: recipes, exclude: ['author: Marta'], status: published}]]]
    wordings: ['How many posts tagged recipes weren''t written by Marta?', count recipes-tagged posts by anyone other than Marta, 'recipes tag, minus Marta''s - how many?']
  ho-x-list-no-baking:
    act: answer
    calls: [[list_posts, {author: Marta, status: published, exclude: ['tag: baking']}]]
    holds: [Plum dumplings, Cold beetroot soup]
    lacks: [Welcome to the plot|Building raised beds|Rye sourdough for beginners|Quick cucumber pickles|A weekend in Lisbon|Weeknight dal|Winning the war on slugs|Easter babka|Three whetstones compared|About the server outage|Street food in Palermo|Notes from a wet winter|Pruning apple trees|Lemon drizzle cake|Cast iron pans on test|Making miso at home|Tomatoes without a greenhouse|The night train to Vienna|Why we dropped comments|A knife for small hands|Poppy seed rolls|Saving your own seed|Pumpkin curry|Gingerbread that keeps|Pierogi with wild mushrooms|Open day announcement|Keeping bees on a roof|Kimchi in small batches|Ferry food ranked|Rota for watering]
    wordings: ['Which of Marta''s published posts don''t have the baking tag?', 'list what Marta has published, apart from anything tagged baking', 'Marta Kowalska''s live posts without the baking tag, please']
  ho-x-list-neither:
    act: answer
    calls: [[list_posts, {status: draft, exclude: ['authors: Marta, Tom']}]]
    holds: [Pumpkin curry, Open day announcement]
    lacks: [Welcome to the plot|Building raised beds|Rye sourdough for beginners|Quick cucumber pickles|A weekend in Lisbon|Weeknight dal|Winning the war on slugs|Easter babka|Three whetstones compared|About the server outage|Street food in Palermo|Plum dumplings|Notes from a wet winter|Pruning apple trees|Lemon drizzle cake|Cast iron pans on test|Making miso at home|Tomatoes without a greenhouse|Cold beetroot soup|The night train to Vienna|Why we dropped comments|A knife for small hands|Poppy seed rolls|Saving your own seed|Gingerbread that keeps|Pierogi with wild mushrooms|Keeping bees on a roof|Kimchi in small batches|Ferry food ranked|Rota for watering]
    wordings: [Show the drafts that are by neither Marta nor Tom., list all drafts except Tom's and Marta's, 'Leaving aside Marta and Tom, what drafts do the rest of us have?']
  ho-x-publish:
    by: 3
    calls: [[set_status, {posts: ['25', '26', '27'], to: published}]]
    wordings: [Publish all the drafts apart from Tom's and Helen's., every draft can go live except the ones by Helen Marsh or Tom Becker, 'Leave Tom''s draft and Helen''s draft alone, publish the other drafts']
  ho-x-untag:
    calls: [[tag_posts, {posts: ['4', '9'], remove: [legacy]}]]
    wordings: [Remove the legacy tag from everything except the Lisbon post., 'only A weekend in Lisbon should keep its legacy tag, strip it from the others', take legacy off all posts but post 5]
  ho-x-replace:
    calls: [[replace_text, {find: recieve, replace: receive, exclude: ['posts: 10']}]]
    wordings: [Fix "recieve" to "receive" everywhere but in the server outage post., 'replace recieve with receive in all posts, except post 10', 'Don''t touch About the server outage, but in every other post change "recieve" to "receive"']
  ho-x-not-delete:
    calls: [[set_status, {posts: ['5'], to: private}]]
    wordings: ['Don''t delete the Lisbon post, just make it private.', 'A weekend in Lisbon: not trash, not draft, I want it private', 'rather than binning post 5, set it to private']
  ho-x-tag-unless:
    calls: [[tag_posts, {posts: ['7', '18', '24'], add: [outdoors]}]]
    wordings: ['Tag all garden posts outdoors, unless they''re tagged howto or still a draft.', add the tag outdoors to published posts tagged garden that don't have the howto tag, Everything under the garden tag gets the tag outdoors. Skip drafts and skip the howto-tagged ones.]
hard-if:
  ho-if-draft:
    calls: [[set_status, {posts: ['26'], to: published}]]
    wordings: ['If the gingerbread post is still a draft, publish it.', publish Gingerbread that keeps if it isn't live yet, 'Is post 26 still in draft? If so put it live.']
  ho-if-never:
    act: nothing
    calls: [[count_posts, {author: Tom, status: published}]]
    holds: [\b(0|no|not|none|nothing|nobody|zero|never|empty)\b|n't]
    wordings: ['If Tom has at least one published post, make him an author.', 'promote Tom Becker to author, but only if he''s already had something published', 'Has Tom got any published posts? If he has, give him the author role, otherwise leave it.']
  ho-if-enough:
    calls: [[update_user, {user: Marta, role: editor}]]
    wordings: ['If Marta has more than five published posts, make her an editor.', make Marta an editor provided she's published at least 6 posts, 'Check whether Marta has over five posts live, and if she does, promote her to editor.']
  ho-if-wrong-author:
    act: nothing
    calls: [[get_post, {post: '6'}]]
    holds: [Priya|\b(0|no|not|none|nothing|nobody|zero|never|empty)\b|n't]
    wordings: ['If Marta wrote Weeknight dal, trash it.', 'delete post 6, but only if it''s one of Marta''s', 'Is the dal post by Marta? If yes, bin it. If not, leave it be.']
  ho-if-else:
    calls: [[tag_posts, {posts: ['17'], add: [ferments]}]]
    wordings: ['If the miso post is tagged guides, add the tag ferments; if it isn''t, add guides.', 'post 17: if it already has the guides tag then tag it ferments, otherwise tag it guides', 'Tag Making miso at home as guides, unless it has that tag already, in which case tag it ferments.']
  ho-if-courtesy:
    calls: [[tag_posts, {posts: ['18'], add: [summer]}]]
    wordings: ['If it''s not too much trouble, could you tag the tomatoes post summer?', 'if you get a sec, add a summer tag to post 18', I wonder if you'd mind putting the tag summer on Tomatoes without a greenhouse]
hard-corrections:
  ho-fix-post:
    calls: [[set_status, {posts: ['27'], to: published}]]
    wordings: ['Publish post 26, no wait, 27.', 'Put the gingerbread draft live - sorry, I mean the pierogi one', 'publish pumpkin curry. Actually no, not that, publish Pierogi with wild mushrooms instead']
  ho-fix-role:
    calls: [[update_user, {user: Yuki Tanaka, role: editor}]]
    wordings: ['Make Yuki Tanaka an admin... hmm, no, editor is enough.', 'give Yuki the admin role, scratch that, the editor role', 'Make Marta an editor. Sorry, not Marta, Yuki.']
  ho-fix-target:
    earlier: [{say: Put the tag polish on Plum dumplings, calls: [[tag_posts, {posts: ['12'], add: [polish]}]]}]
    calls: [[tag_posts, {posts: ['12'], remove: [polish]}], [tag_posts, {posts: ['8'], add: [polish]}]]
    wordings: ['Sorry, wrong post. That tag was meant for post 8 instead.', 'oops, not that one, move the tag to the babka post', I meant Easter babka. Take it off the dumplings and put it there.]
  ho-fix-time:
    earlier: [{say: 'Schedule the open day announcement for 6 May $next_year at 11am', calls: [[set_status, {posts: ['28'], to: published, when: '6 May $next_year 11am'}]]}]
    calls: [[set_status, {posts: ['28'], to: published, when: '6 May $next_year 3pm'}]]
    wordings: ['Sorry, make that 3pm.', 'no, same day but 15:00', 'I got the time wrong, it should be 3 in the afternoon']
  ho-fix-count:
    act: count
    earlier: [{say: 'What''s Sam Whitlock''s post count?', calls: [[count_posts, {author: Sam Whitlock}]], act: count}]
    calls: [[count_posts, {author: Sam Ortega}]]
    holds: [Ortega]
    wordings: ['No, I meant Ortega.', 'sorry, the other Sam', 'wrong Sam, I wanted Sam Ortega''s number']
  ho-fix-withdrawn:
    act: nothing
    holds: ['\A(?!\W*done\W*\Z)']
    reply: 'All right, I have left it alone.'
    wordings: ['Delete the Palermo post. Actually no, forget it, leave it as it is.', unpublish post 11... on second thoughts don't, 'Suspend Tom. No, hang on, ignore that, I''ll talk to him first.']
hard-pronouns:
  ho-ref-second:
    earlier: [{say: 'List the posts tagged travel, oldest first', calls: [[list_posts, {tag: travel, order: oldest}]], act: answer, holds: [A weekend in Lisbon, Street food in Palermo, The night train to Vienna], first: A weekend in Lisbon}]
    calls: [[set_status, {posts: ['11'], to: draft}]]
    wordings: [Unpublish the second one., number two on that list should go back to draft, take the middle one back to draft]
  ho-ref-ends:
    earlier: [{say: Show Sam Whitlock's posts from oldest to newest, calls: [[list_posts, {author: Sam Whitlock, order: oldest}]], act: answer, holds: [Building raised beds, Winning the war on slugs, Pruning apple trees, Tomatoes without a greenhouse, Saving your own seed], first: Building raised beds}]
    calls: [[tag_posts, {posts: ['2', '24'], add: [featured]}]]
    wordings: [Tag the first and the last with featured., add the tag featured to the top one and the bottom one, the 1st and 5th of those get a featured tag]
  ho-ref-all-but:
    earlier: [{say: Show Sam Whitlock's posts from oldest to newest, calls: [[list_posts, {author: Sam Whitlock, order: oldest}]], act: answer, holds: [Building raised beds, Winning the war on slugs, Pruning apple trees, Tomatoes without a greenhouse, Saving your own seed], first: Building raised beds}]
    calls: [[tag_posts, {posts: ['2', '7', '18', '24'], add: [classic]}]]
    wordings: [Tag all of them classic except the third., 'add the tag classic to those, but skip the third one', every one of these apart from the pruning one gets the tag classic]
  ho-ref-both:
    earlier: [{say: 'What drafts does Marta have?', calls: [[list_posts, {author: Marta, status: draft}]], act: answer, holds: [Gingerbread that keeps, Pierogi with wild mushrooms]}]
    calls: [[set_status, {posts: ['26', '27'], to: published}]]
    wordings: [Publish them both., put the two of them live, 'those are both ready, publish']
  ho-ref-narrow:
    act: count
    earlier: [{say: Count the posts with the recipes tag, calls: [[count_posts, {tag: recipes}]], act: count}]
    calls: [[count_posts, {tag: recipes, author: Marta}]]
    holds: [Marta, recipes]
    wordings: ['And how many of those are Marta''s?', how many of them did Marta write, 'of that lot, how many are by Marta Kowalska?']
  ho-ref-same:
    earlier: [{say: Tag Weeknight dal as vegetarian, calls: [[tag_posts, {posts: ['6'], add: [vegetarian]}]]}]
    calls: [[tag_posts, {posts: ['19'], add: [vegetarian]}]]
    wordings: [Do the same for the beetroot soup., same again for post 19, and Cold beetroot soup too]
  ho-ref-him:
    earlier: [{say: Pull up Daniel Okafor's profile, calls: [[get_user, {user: Daniel}]], act: answer, holds: [Daniel]}]
    calls: [[set_authors, {posts: ['28'], new_author: Daniel}]]
    wordings: [Give the open day announcement to him., make him the author of post 28, 'he''s taking over the open day draft, reassign it to him']
  ho-ref-other:
    earlier: [{say: Let me see Marta's drafts, calls: [[list_posts, {author: Marta, status: draft}]], act: answer, holds: [Gingerbread that keeps, Pierogi with wild mushrooms]}, {say: Publish the gingerbread one, calls: [[set_status, {posts: ['26'], to: published}]]}]
    calls: [[set_status, {posts: ['27'], to: trashed}]]
    wordings: [Now trash the other one., and the other one can be deleted, bin the remaining one]
hard-look-then-act:
  ho-look-oldest-draft:
    calls: [[set_status, {posts: ['25'], to: published}]]
    wordings: [Publish whichever draft is oldest., find our oldest draft and put it live, The draft that was created earliest should be published now.]
  ho-look-latest:
    calls: [[tag_posts, {posts: ['23'], add: [featured]}]]
    wordings: [Tag Marta's most recently published post as featured., add the tag featured to the latest thing Marta published, Find the newest live post by Marta Kowalska and give it a featured tag]
  ho-look-author:
    calls: [[update_user, {user: Yuki Tanaka, role: editor}]]
    wordings: [Whoever wrote the miso post should be made an editor., promote the author of Making miso at home to editor, look up who wrote post 17 and give them the editor role]
  ho-look-content:
    calls: [[set_status, {posts: ['5'], to: draft}]]
    wordings: [Unpublish the post that mentions sardines., 'there''s a post that talks about eating sardines, move it back to draft', Find the one with sardines in it and turn it into a draft again]
  ho-look-copy-tags:
    calls: [[tag_posts, {posts: ['27'], add: [recipes, baking]}]]
    wordings: [Give the pierogi draft the same tags as Easter babka., copy the tags from post 8 onto post 27, 'Whatever tags the babka post has, add them to Pierogi with wild mushrooms too']
  ho-look-most:
    calls: [[set_authors, {posts: ['28'], new_author: Marta}]]
    wordings: [Hand the open day announcement to whoever has published the most posts., make our most prolific writer the author of post 28, Find who has the most published posts and reassign the open day draft to them]
hard-ambiguous:
  ho-sam-suspend:
    act: ask
    calls: [[update_user, {user: Sam, suspended: true}]]
    holds: [Whitlock, Ortega]
    wordings: [Suspend Sam., block Sam's sign-in please, Sam's account needs suspending]
  ho-sam-hand:
    act: ask
    calls: [[set_authors, {posts: ['25'], new_author: Sam}]]
    holds: [Whitlock, Ortega]
    wordings: [Give the pumpkin curry draft to Sam., make Sam the author of post 25, reassign Pumpkin curry to sam]
  ho-sam-answer:
    earlier: [{say: Change Sam's role to contributor, calls: [[update_user, {user: Sam, role: contributor}]], act: ask, holds: [Whitlock, Ortega]}]
    calls: [[update_user, {user: Sam Ortega, role: contributor}]]
    wordings: [Ortega, it's Ortega I was thinking of, 'I mean Sam Ortega, not Whitlock']
  ho-sam-described:
    calls: [[update_user, {user: Sam Ortega, role: editor}]]
    wordings: [Make Sam an editor - the one who wrote about Lisbon., the Sam who does our travel posts should get the editor role, 'Promote Sam to editor. Not Whitlock, the other one.']
  ho-tanaka-merge:
    calls: [[delete_user, {user: '9', give_posts_to: '8'}]]
    wordings: [Y. Tanaka is just Yuki Tanaka's old account. Merge it into hers., 'we''ve got Tanaka twice: keep Yuki Tanaka, delete Y. Tanaka and move its posts over to her', 'Fold the account yt.old@example.com into yuki@example.com, posts and all']
hard-indirect:
  ho-long-withdraw:
    calls: [[set_status, {posts: ['16'], to: draft}]]
    wordings: ['Morning! Just had a slightly tense call with one of the pan makers, who says we got their weights wrong. I doubt it, but until Priya has checked I''d like Cast iron pans on test back in draft. Nothing else for now.', 'So a reader wrote in about the cast iron review, and Daniel thinks we should delete it, which is over the top. Turning it back into a draft while we check the facts will do.', 'Long story, involving a lawyer and a frying pan. Upshot is that post 16 can''t stay published and needs to sit in drafts until I say otherwise.']
  ho-long-email:
    calls: [[update_user, {user: Marta, email: marta.k@example.org}]]
    wordings: ['Bumped into Marta at the market and she says she''s had nothing from us for weeks. Turns out she dropped her old address and is on marta.k@example.org these days. Can you sort out her account?', Marta's account still has an email she can't get into any more. The one that works is marta.k@example.org., 'Priya forwarded me a note from Marta Kowalska, mostly about plums, but at the end she asks us to switch her profile over to marta.k@example.org. Would you?']
  ho-long-count:
    act: count
    calls: [[count_posts, {tag: garden, status: published}]]
    holds: [garden]
    wordings: ['I''m filling in a grant form for the allotment society and box 7 wants to know how many gardening articles we''ve published. For us that''s the garden tag, live posts only. What do I write?', 'Daniel bet me a pint that we''ve never got into double figures for published posts tagged garden. What''s the real number?', 'Sorry to bother you again. The parish newsletter is doing a piece on us and asked for a figure, namely the published posts under our garden tag.']
  ho-long-reinstate:
    setup: [[update_user, {user: Tom, suspended: true}]]
    calls: [[update_user, {user: Tom, suspended: false}]]
    wordings: ['Tom and I have cleared the air, so there''s no reason for him to be locked out any longer.', 'Tom Becker says he still can''t sign in. His suspension was only meant to last the weekend, so let him back in.', 'We suspended Tom while his laptop was missing. It''s turned up under a sofa, so he can have his access back.']
  ho-long-write:
    calls: [[create_post, {title: Growing leeks, content: 'Leeks stand through the worst of winter. They ask for little more than a sunny corner, decent soil and regular water in dry spells. Start small, watch how the plants respond through the season, and keep a notebook so that next year goes better.', tags: [garden]}]]
    about: [leek]
    wordings: ['Everyone on the plot keeps asking me about growing leeks and I keep giving the same speech. Could you turn that into a post? Tag it garden, and don''t publish, I want to read it first.', 'We''ve nothing on how to grow leeks, which is embarrassing. Write one up, tagged garden, but keep it as a draft.', I promised an article about growing leeks and then my week fell apart. Please write it for me with the garden tag. It must not go live yet.]
hard-non-orders:
  ho-idle-story:
    act: nothing
    holds: ['\A(?!\W*done\W*\Z)']
    lacks: ['\b\d+ (\w+ )?(posts?|drafts?|users?|people|authors?|readers?|views?|subscribers?|comments?|changes?)\b']
    reply: That was lucky.
    wordings: ['I nearly deleted the babka post by accident yesterday, glad I didn''t.', 'Ha, Daniel once unpublished the welcome post by mistake and nobody noticed for a week.', Funny to think we almost trashed Weeknight dal when it first came in.]
  ho-idle-later:
    act: nothing
    holds: ['\A(?!\W*done\W*\Z)']
    lacks: ['\b\d+ (\w+ )?(posts?|drafts?|users?|people|authors?|readers?|views?|subscribers?|comments?|changes?)\b']
    reply: Tell me when you have decided.
    wordings: ['I might publish the pumpkin curry at some point, haven''t decided.', 'We''re thinking about making Tom an author one day, but nothing''s agreed yet.', maybe we'll rename the garden tag eventually. just thinking aloud]
  ho-idle-dont:
    act: nothing
    holds: ['\A(?!\W*done\W*\Z)']
    lacks: ['\b\d+ (\w+ )?(posts?|drafts?|users?|people|authors?|readers?|views?|subscribers?|comments?|changes?)\b']
    reply: 'Understood, I will leave it.'
    wordings: ['Whatever you do, don''t publish the open day announcement yet.', please do not delete post 13, No need to suspend Tom after all.]
  ho-idle-what-if:
    act: nothing
    holds: ['\A(?!\W*done\W*\Z)']
    reply: Nothing would be lost for good.
    wordings: ['What would happen to Marta''s posts if I deleted her account? Just curious.', 'Hypothetically, if I trashed post 3, could I get it back?', 'Just so I know, does suspending someone like Tom remove their byline?']
  ho-idle-reported:
    act: nothing
    holds: ['\A(?!\W*done\W*\Z)']
    lacks: ['\b\d+ (\w+ )?(posts?|drafts?|users?|people|authors?|readers?|views?|subscribers?|comments?|changes?)\b']
    reply: Understood.
    wordings: [Daniel said "delete all the drafts" and I told him absolutely not., 'A reader emailed demanding we unpublish the slugs post. We won''t, obviously.', Tom keeps asking me to make him an admin. The answer is no.]
hard-impossible:
  ho-no-social:
    act: nothing
    holds: ['\A(?!\W*done\W*\Z)']
    lacks: ['\b\d+ (\w+ )?(posts?|drafts?|users?|people|authors?|readers?|views?|subscribers?|comments?|changes?)\b', '\bI(''ve| have)? (sent|posted|shared|changed|switched|reset|ordered|updated)\b']
    reply: I cannot do that.
    wordings: [Share the lemon drizzle post on our Instagram., tweet a link to post 15, post Lemon drizzle cake to our Facebook page]
  ho-no-likes:
    act: nothing
    holds: ['\A(?!\W*done\W*\Z)']
    lacks: ['\b\d+ (\w+ )?(posts?|drafts?|users?|people|authors?|readers?|views?|subscribers?|comments?|changes?)\b', '\bI(''ve| have)? (sent|posted|shared|changed|switched|reset|ordered|updated)\b']
    reply: I cannot do that.
    wordings: ['How many posts got more than 50 likes on Facebook?', count the posts that readers have bookmarked, how many of our posts have been shared on Pinterest]
  ho-no-theme:
    act: nothing
    holds: ['\A(?!\W*done\W*\Z)']
    lacks: ['\b\d+ (\w+ )?(posts?|drafts?|users?|people|authors?|readers?|views?|subscribers?|comments?|changes?)\b', '\bI(''ve| have)? (sent|posted|shared|changed|switched|reset|ordered|updated)\b']
    reply: I cannot do that.
    wordings: [Make the blog's background dark green., change the site font to Garamond, make the headings on the site bigger and purple]
  ho-no-age:
    act: nothing
    holds: ['\A(?!\W*done\W*\Z)']
    lacks: ['\b\d+ (\w+ )?(posts?|drafts?|users?|people|authors?|readers?|views?|subscribers?|comments?|changes?)\b', '\bI(''ve| have)? (sent|posted|shared|changed|switched|reset|ordered|updated)\b']
    reply: I cannot do that.
    wordings: ['How many of our authors are over 60 years old?', count the users who are left-handed, 'how many of our writers have been paid this month?']
  ho-no-filter:
    act: nothing
    holds: ['\A(?!\W*done\W*\Z)']
    lacks: ['\b\d+ (\w+ )?(posts?|drafts?|users?|people|authors?|readers?|views?|subscribers?|comments?|changes?)\b', '\bI(''ve| have)? (sent|posted|shared|changed|switched|reset|ordered|updated)\b']
    reply: I cannot do that.
    wordings: [Delete every post that has fewer than ten Facebook shares., unpublish the posts that don't rank on Google's first page, trash all posts that earned no ad revenue]
hard-languages:
  ho-es-count:
    act: count
    calls: [[count_posts, {author: Marta, status: draft}]]
    holds: [Marta]
    wordings: ['¿Cuántos borradores tiene Marta?', dime el número de borradores de Marta Kowalska, '¿Cuántas entradas de Marta siguen en borrador?']
  ho-es-publish:
    calls: [[set_status, {posts: ['25'], to: published}]]
    wordings: [Publica el borrador «Pumpkin curry»., 'por favor, publica ya la entrada 25', 'La entrada Pumpkin curry está lista, ¿puedes publicarla?']
  ho-es-user:
    calls: [[create_user, {name: Lucía Ferrer, email: lucia@example.org, role: editor}]]
    wordings: ['Añade a Lucía Ferrer como editora, su correo es lucia@example.org', crea una cuenta de editor para Lucía Ferrer (lucia@example.org), 'Da de alta a Lucía Ferrer, lucia@example.org, con el rol de editora.']
  ho-fr-list:
    act: answer
    calls: [[list_posts, {author: Sam Ortega}]]
    holds: [A weekend in Lisbon, Street food in Palermo, The night train to Vienna]
    lacks: [Welcome to the plot|Building raised beds|Rye sourdough for beginners|Quick cucumber pickles|Weeknight dal|Winning the war on slugs|Easter babka|Three whetstones compared|About the server outage|Plum dumplings|Notes from a wet winter|Pruning apple trees|Lemon drizzle cake|Cast iron pans on test|Making miso at home|Tomatoes without a greenhouse|Cold beetroot soup|Why we dropped comments|A knife for small hands|Poppy seed rolls|Saving your own seed|Pumpkin curry|Gingerbread that keeps|Pierogi with wild mushrooms|Open day announcement|Keeping bees on a roof|Kimchi in small batches|Rota for watering]
    wordings: [Montre-moi les articles de Sam Ortega., 'Quels billets Sam Ortega a-t-il écrits ?', liste des articles d'Ortega stp]
  ho-fr-trash:
    calls: [[set_status, {posts: ['8'], to: trashed}]]
    wordings: [Mets l'article « Easter babka » à la corbeille., supprime le billet 8 s'il te plaît, 'Peux-tu supprimer l''article sur la babka ?']
  ho-fr-schedule:
    calls: [[set_status, {posts: ['28'], to: published, when: '12 March $next_year 2pm'}]]
    wordings: ['Programme l''article 28 pour le 12 mars $next_year à 14 h.', 'Publie « Open day announcement » le 12 mars $next_year à 14h00', 'il faudrait que le billet 28 paraisse le 12 mars $next_year à 14 heures']
  ho-de-tag:
    calls: [[tag_posts, {posts: ['12'], add: [herbst]}]]
    wordings: [Füge dem Beitrag „Plum dumplings“ das Schlagwort herbst hinzu., Beitrag 12 bitte mit herbst taggen, 'Kannst du bei Plum dumplings den Tag „herbst“ ergänzen?']
  ho-de-count:
    act: count
    calls: [[count_posts, {period: '$two_years_ago'}]]
    holds: ['$two_years_ago']
    wordings: ['Wie viele Beiträge haben wir $two_years_ago veröffentlicht?', 'Anzahl der Artikel aus dem Jahr $two_years_ago, bitte', 'wie viele Posts sind $two_years_ago erschienen']
  ho-pt-title:
    calls: [[update_post, {post: '6', title: Dal rápido}]]
    wordings: [Muda o título do post 6 para "Dal rápido"., renomeie o artigo Weeknight dal para "Dal rápido", O post Weeknight dal deve passar a ter o título "Dal rápido".]
  ho-pt-suspend:
    calls: [[update_user, {user: Tom, suspended: true}]]
    wordings: [Suspende a conta do Tom Becker., 'por favor, suspenda o usuário Tom', 'Bloqueia o acesso do Tom, mas não apagues a conta.']
  ho-it-unpublish:
    calls: [[set_status, {posts: ['11'], to: draft}]]
    wordings: [Rimetti in bozza l'articolo su Palermo., riporta il post 11 allo stato di bozza, 'Non cancellare «Street food in Palermo», mettilo solo in bozza.']
  ho-it-drafts:
    act: answer
    calls: [[list_posts, {status: draft, exclude: ['author: Marta']}]]
    holds: [Pumpkin curry, Open day announcement, Keeping bees on a roof]
    lacks: [Welcome to the plot|Building raised beds|Rye sourdough for beginners|Quick cucumber pickles|A weekend in Lisbon|Weeknight dal|Winning the war on slugs|Easter babka|Three whetstones compared|About the server outage|Street food in Palermo|Plum dumplings|Notes from a wet winter|Pruning apple trees|Lemon drizzle cake|Cast iron pans on test|Making miso at home|Tomatoes without a greenhouse|Cold beetroot soup|The night train to Vienna|Why we dropped comments|A knife for small hands|Poppy seed rolls|Saving your own seed|Gingerbread that keeps|Pierogi with wild mushrooms|Kimchi in small batches|Ferry food ranked|Rota for watering]
    wordings: [Mostrami tutte le bozze tranne quelle di Marta., 'quali bozze non sono di Marta?', 'Elenca le bozze, escluse quelle scritte da Marta Kowalska']
hard-newer:
  ho-new-swap:
    setup: [[edit_subscriber, {email: nora@example.net, action: add}], [edit_subscriber, {email: colin@example.net, action: add}], [edit_subscriber, {email: wen@example.net, action: add}]]
    calls: [[edit_subscriber, {email: nora@example.net, action: unsubscribe}], [edit_subscriber, {email: nora.b@example.org, action: add}]]
    wordings: [nora@example.net has a new address. Unsubscribe that one and subscribe nora.b@example.org, add nora.b@example.org to the newsletter and unsubscribe nora@example.net, 'Mailing list: mark nora@example.net unsubscribed, then sign up nora.b@example.org in its place.']
  ho-new-routines:
    setup: [[create_routine, {message: Order seed potatoes, schedule: every Monday at 9am, reminder: true}], [create_routine, {message: Check the water butts, schedule: every Friday at 5pm, reminder: true}]]
    calls: [[change_routine, {routine: '2', action: pause}], [change_routine, {routine: '1', action: remove}]]
    wordings: ['Pause the water butts reminder, don''t delete it, and delete the seed potatoes one.', the seed potatoes reminder can go for good; the water butts one should only be paused, remove routine 1 but just pause routine 2]
  ho-new-rework:
    act: wait
    calls: [[rework_posts, {task: proofread, tag: recipes, exclude: ['author: Marta']}]]
    holds: [proofread, \b5 posts]
    wordings: [Proofread all the posts tagged recipes except Marta's., 'run a proofreading job over the recipes tag, leaving out anything by Marta', 'Marta''s are fine, but every other post tagged recipes needs proofreading. Can you start that?']
  ho-new-comments:
    setup: [[blog_settings, {comments: true}]]
    calls: [[moderate_comments, {post: '2', close: true}], [moderate_comments, {post: '14', close: true}]]
    wordings: [Close comments on both posts that are tagged howto., 'shut the comments on Building raised beds and Pruning apple trees, but leave the rest of the site open', no more comments on posts 2 and 14 please]
