# Model-written questions on the Rust blog (MIT OR Apache-2.0), each with the posts that answer it.
- question: "Who volunteered to lead the council initiative on strengthening the moderation team?"
  kind: direct
  titles: ["Seeking help for initial Leadership Council initiatives"]
  files: ["inside-rust/leadership-initiatives.md"]
- question: "Which release stabilised async closures and the AsyncFn traits?"
  kind: direct
  titles: ["Announcing Rust 1.85.0 and Rust 2024"]
  files: ["Rust-1.85.0.md"]
- question: "the invitation to fill in our yearly questionnaire when it was running for the tenth time"
  kind: vague
  titles: ["Launching the 2025 State of Rust Survey"]
  files: ["launching-the-2025-state-of-rust-survey.md"]
- question: "When did std::any::type_name become available?"
  kind: direct
  titles: ["Announcing Rust 1.38.0"]
  files: ["Rust-1.38.0.md"]
- question: "where we stopped telling library authors to keep their pinned dependency versions out of git"
  kind: vague
  titles: ["Change in Guidance on Committing Lockfiles"]
  files: ["committing-lockfiles.md"]
- question: "Which version added raw-dylib linking on Windows?"
  kind: direct
  titles: ["Announcing Rust 1.71.0"]
  files: ["Rust-1.71.0.md"]
- question: "the release where you first got a heads-up if a test had been going for more than a minute"
  kind: vague
  titles: ["Announcing Rust 1.12"]
  files: ["Rust-1.12/index.md"]
- question: "When could people first install the clippy preview through rustup?"
  kind: direct
  titles: ["Announcing Rust 1.29"]
  files: ["Rust-1.29.md"]
- question: "In which sprint did we start passing an interner through Chalk?"
  kind: direct
  titles: ["Traits working group 2020 sprint 1 summary"]
  files: ["inside-rust/traits-sprint-1.md"]
- question: "When were David Wood, Jack Huey and Niko Matsakis elected to the Foundation board?"
  kind: direct
  titles: ["Announcing the New Rust Project Directors"]
  files: ["announcing-the-new-rust-project-directors-2025.md"]
- question: "belated welcome for an infrastructure person who entered the top leadership group on Christmas Eve"
  kind: vague
  titles: ["Pietro Albini has joined the core team"]
  files: ["inside-rust/pietro-joins-core-team.md"]
- question: "we revived a group so that default code formatting could evolve without breaking everyone's builds"
  kind: vague
  titles: ["Announcing the Rust Style Team"]
  files: ["inside-rust/announcing-the-rust-style-team.md"]
- question: "Which CTCFT had Jon Gjengset talking about teaching advanced Rust?"
  kind: direct
  titles: ["CTCFT 2022-04-18 Agenda"]
  files: ["inside-rust/CTCFT-april.md"]
- question: "our text pattern-matching library had its insides mostly redone and we asked people to watch for slowdowns"
  kind: vague
  titles: ["Announcing regex 1.9"]
  files: ["regex-1.9.md"]
- question: "When did the governance working group invite people to reread RFC 1068 with a rotating meeting lead?"
  kind: direct
  titles: ["Governance WG Call For Participation"]
  files: ["inside-rust/goverance-wg-cfp@1.md"]
- question: "Which council update moved the book and Rust By Example teams out of the Launching Pad?"
  kind: direct
  titles: ["March 2025 Leadership Council Update"]
  files: ["inside-rust/leadership-council-update@6.md"]
- question: "welcoming two people, one who cut down duplicate copies of generic functions and one who worked on the logic-based trait solver"
  kind: vague
  titles: ["Welcoming David Wood to compiler team and Jack Huey to compiler-contributors"]
  files: ["inside-rust/davidtwco-jackhuey-compiler-members.md"]
- question: "board meeting recap that mentioned kernel developers losing access over American trade restrictions"
  kind: vague
  titles: ["December 2024 Project Director Update"]
  files: ["inside-rust/project-director-update@0.md"]
- question: "branching first worked in compile-time evaluation on the unstable channel, with an explanation of why it was so slow to arrive"
  kind: vague
  titles: ["`if` and `match` in constants on nightly rust"]
  files: ["inside-rust/const-if-match.md"]
- question: "Which goals update said the libtest JSON work lost time to toml v0.9?"
  kind: direct
  titles: ["Project goals update — July 2025"]
  files: ["Project-Goals-2025-July-Update.md"]
- question: "poll findings where most people said bringing the language into their company was hard but just one percent thought it hadn't paid off"
  kind: vague
  titles: ["Rust Survey 2021 Results"]
  files: ["Rust-Survey-2021/index.md"]
- question: "When did the lang team schedule a design meeting on Ok-wrapping in try blocks?"
  kind: direct
  titles: ["April Lang Team Design Meetings"]
  files: ["inside-rust/lang-team-design-meetings@2.md"]
- question: "guest article from the people writing a second implementation in the GNU toolchain, promising not to fragment the community"
  kind: vague
  titles: ["gccrs: An alternative compiler for Rust"]
  files: ["gccrs-an-alternative-compiler-for-rust.md"]
- question: "Which triage meeting reported that the self-profile MVP was complete and crox could profile whole Cargo invocations?"
  kind: direct
  titles: ["2020-02-06 Compiler Team Triage Meeting"]
  files: ["inside-rust/compiler-team-meeting@6.md"]
- question: "the vulnerability where old toolchains ignored a dependency's alias and could fetch an attacker's library instead"
  kind: vague
  titles: ["Security advisory for Cargo"]
  files: ["Security-advisory-for-cargo.md"]
- question: "When did dianne and JonathanBrouwer join the compiler team?"
  kind: direct
  titles: ["Announcing seven new members of the compiler team"]
  files: ["inside-rust/compiler-team-new-members-october-2025.md"]
- question: "asking for last feedback on new registry rules about hogging package names and junk uploads"
  kind: vague
  titles: ["crates.io Policy Update RFC"]
  files: ["crates-io-usage-policy-rfc.md"]
- question: "Which release stabilised if let guards in match arms?"
  kind: direct
  titles: ["Announcing Rust 1.95.0"]
  files: ["Rust-1.95.0.md"]
- question: "short weekly notes mentioning that one of the compiler people was relocating to America"
  kind: vague
  titles: ["2019-11-07 Compiler Team Triage Meeting"]
  files: ["inside-rust/compiler-team-meeting@4.md"]
- question: "Where did the compiler team set out its 2022 aspirations, like revisiting the debugger extension architecture?"
  kind: direct
  titles: ["Rust Compiler Ambitions for 2022"]
  files: ["inside-rust/compiler-team-ambitions-2022.md"]
- question: "the release that tidied up what gets printed when an equality check fails and crashes the program"
  kind: vague
  titles: ["Announcing Rust 1.73.0"]
  files: ["Rust-1.73.0.md"]
- question: "we cancelled everybody's registry credentials because they were guessable and kept unencrypted"
  kind: vague
  titles: ["crates.io security advisory"]
  files: ["crates-io-security-advisory.md"]
- question: "explainer arguing that frequent small releases make people lose track of overall progress, which is why we bundle things every few years"
  kind: vague
  titles: ["What is Rust 2018?"]
  files: ["what-is-rust-2018.md"]
- question: "Where did we ask people to try the 2018 beta and convert their projects with cargo fix --edition?"
  kind: direct
  titles: ["Help test Rust 2018"]
  files: ["help-test-rust-2018.md"]
- question: "What is the monthly rate for a full-time Maintainer in Residence?"
  kind: direct
  titles: ["Funding team progress update — July 2026"]
  files: ["inside-rust/funding-team-progress-update-july-2026.md"]
- question: "the release where an optional open-file handle stopped taking extra memory on Unix-like systems"
  kind: vague
  titles: ["Announcing Rust 1.50.0"]
  files: ["Rust-1.50.0.md"]
- question: "the release that added a way to stop the optimiser from deleting the code you are trying to time"
  kind: vague
  titles: ["Announcing Rust 1.66.0"]
  files: ["Rust-1.66.0.md"]
- question: "Which call for goal proposals quoted owners and Reddit on their experience of the first round?"
  kind: direct
  titles: ["Call for proposals: Rust 2025h1 project goals"]
  files: ["inside-rust/project-goals-2025h1-call-for-proposals.md"]
- question: "asking people to try a reorganised folder structure for intermediate compilation files, grouped by package"
  kind: vague
  titles: ["Call for Testing: Build Dir Layout v2"]
  files: ["call-for-testing-build-dir-layout-v2.md"]
- question: "Where did we announce the first slate of 26 project goals and its three flagships?"
  kind: direct
  titles: ["Rust Project goals for 2024"]
  files: ["Project-goals.md"]
- question: "interviews with car makers and other regulated industries about what holds them back when bugs can kill people"
  kind: vague
  titles: ["What does it take to ship Rust in safety-critical?"]
  files: ["what-does-it-take-to-ship-rust-in-safety-critical.md"]
- question: "What should people use instead of feature = \"cargo-clippy\" in cfg attributes?"
  kind: direct
  titles: ["Clippy: Deprecating `feature = \"cargo-clippy\"`"]
  files: ["Clippy-deprecating-feature-cargo-clippy.md"]
- question: "Which teams had to pick their council representative by March 20, 2026?"
  kind: direct
  titles: ["Leadership Council March 2026 Representative Selections"]
  files: ["inside-rust/leadership-council-repr-selection@8.md"]
- question: "the patch release that closed a hole letting a short-lived reference be stored in a global variable"
  kind: vague
  titles: ["Announcing Rust 1.41.1"]
  files: ["Rust-1.41.1.md"]
- question: "Which point release fixed slow compilation caused by the next-generation trait solver?"
  kind: direct
  titles: ["Announcing Rust 1.84.1"]
  files: ["Rust-1.84.1.md"]
- question: "walkthrough of writing code that generates code, explaining why we expose raw tokens rather than the syntax tree"
  kind: vague
  titles: ["Procedural Macros in Rust 2018"]
  files: ["Procedural-Macros-in-Rust-2018.md"]
- question: "we gave the compiler contributors' handbook a new name because people mixed it up with the user manual"
  kind: vague
  titles: ["The rustc-guide is now rustc-dev-guide"]
  files: ["inside-rust/rename-rustc-guide.md"]
- question: "When did Jakub Beránek replace Mark Rousskov as the infra representative on the council?"
  kind: direct
  titles: ["Leadership Council September 2025 Representative Selections"]
  files: ["inside-rust/leadership-council-repr-selection@7.md"]
- question: "the group writing up recorded compiler talks decided to all tackle the same recording rather than one each"
  kind: vague
  titles: ["The Rustc Dev Guide Working Group - An Introduction"]
  files: ["inside-rust/rustc-learning-working-group-introduction.md"]
- question: "Where did the leadership chat announce that the governance reform RFC was open for feedback?"
  kind: direct
  titles: ["Governance Reform RFC Announcement"]
  files: ["inside-rust/governance-reform-rfc.md"]
- question: "When did Ryan Levick, Jan-Erik Rediger and JT join the Core team?"
  kind: direct
  titles: ["Core team membership updates"]
  files: ["Core-team-membership-updates.md"]
- question: "the night the documentation hosting site fell over because its drive filled up"
  kind: vague
  titles: ["docs.rs outage postmortem"]
  files: ["inside-rust/docsrs-outage-postmortem.md"]
- question: "when the language designers said they would stop filming their calls"
  kind: vague
  titles: ["Lang team July update"]
  files: ["inside-rust/Lang-team-july-update.md"]
- question: "Which release stabilised the GlobalAlloc trait for custom allocators?"
  kind: direct
  titles: ["Announcing Rust 1.28"]
  files: ["Rust-1.28.md"]
- question: "the release that added a shorthand for getting true or false on whether a value fits a pattern"
  kind: vague
  titles: ["Announcing Rust 1.42.0"]
  files: ["Rust-1.42.md"]
- question: "we renamed an experimental resumable-function feature so its old name could be reused for an easy way of writing iterators"
  kind: vague
  titles: ["Generators are dead, long live coroutines, generators are back"]
  files: ["inside-rust/coroutines.md"]
- question: "Which early post explains static versus dynamic dispatch using a button click callback?"
  kind: direct
  titles: ["Abstraction without overhead: traits in Rust"]
  files: ["traits.md"]
- question: "When is rustup going to remove the curl download backend?"
  kind: direct
  titles: ["Rustup update: our plans for the 1.30 release cycle"]
  files: ["inside-rust/rustup-update-1.30.md"]
- question: "thanking three people leaving leadership at once, including the book's main writer who also ran our social media"
  kind: vague
  titles: ["Changes in the Core Team"]
  files: ["changes-in-the-core-team@0.md"]
- question: "Which design meeting discussed boats' proposal for a const generics MVP?"
  kind: direct
  titles: ["Lang team design meeting: minimal const generics"]
  files: ["inside-rust/lang-team-design-meeting-min-const-generics.md"]
