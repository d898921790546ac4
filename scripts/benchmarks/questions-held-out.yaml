# Model-written questions on the Rust blog (MIT OR Apache-2.0), each with the posts that answer it.
- question: "When did the default number of codegen units become 16, and how do I get maximum runtime speed back?"
  kind: direct
  titles: ["Announcing Rust 1.24"]
  files: ["Rust-1.24.md"]
- question: "The invitation to answer a short questionnaire just about slow builds and how they hurt people's day-to-day work"
  kind: vague
  titles: ["Rust compiler performance survey 2025"]
  files: ["rust-compiler-performance-survey-2025.md"]
- question: "Around the language's tenth birthday they asked for input and volunteers to talk to, for a big-picture document on long-term direction"
  kind: vague
  titles: ["Help us create a vision for Rust's future"]
  files: ["vision-doc-survey.md"]
- question: "Since which release can a match guard take a shared reference to a variable bound by move?"
  kind: direct
  titles: ["Announcing Rust 1.39.0"]
  files: ["Rust-1.39.0.md"]
- question: "Who proposed an AI-focused research initiative to the Rust Foundation board?"
  kind: direct
  titles: ["March 2026 Project Director Update"]
  files: ["inside-rust/project-director-update@10.md"]
- question: "How can I temporarily silence warnings in Cargo without invalidating the build cache?"
  kind: direct
  titles: ["Announcing Rust 1.97.0"]
  files: ["Rust-1.97.0.md"]
- question: "Heads-up that unsound code the old reference analysis used to let through would stop compiling after a year of grace, with the legacy implementation deleted"
  kind: vague
  titles: ["Completing the transition to the new borrow checker"]
  files: ["nll-hard-errors.md"]
- question: "Where are the old commits of the crates.io index kept after its history is squashed?"
  kind: direct
  titles: ["Crates.io Index Snapshot Branches Moving"]
  files: ["crates-io-snapshot-branches.md"]
- question: "That huge release with the rewritten official textbook, returning unnamed types from functions, and no more sprinkling ampersands when destructuring a borrowed value"
  kind: vague
  titles: ["Announcing Rust 1.26"]
  files: ["Rust-1.26.md"]
- question: "A short job ad seeking somebody to coordinate and keep initiatives on track, after that sort of help proved vital in shipping the latest edition"
  kind: vague
  titles: ["Hiring for Rust program management"]
  files: ["inside-rust/hiring-for-program-management.md"]
- question: "Why did rustup start warning that signature verification failed in February 2023?"
  kind: direct
  titles: ["Announcing Rustup 1.25.2"]
  files: ["Rustup-1.25.2.md"]
- question: "A quick patch for the installer after a speed-up trick made a build launched from inside another build pick the wrong compiler"
  kind: vague
  titles: ["Announcing Rustup 1.25.1"]
  files: ["Rustup-1.25.1.md"]
- question: "The maintainers of std lay out their wish list for coming years, like making it less privileged than ordinary packages and fitting unusual operating systems better"
  kind: vague
  titles: ["Rust Library Team Aspirations"]
  files: ["inside-rust/libs-aspirations.md"]
- question: "In which release did rustdoc first get its own book of documentation?"
  kind: direct
  titles: ["Announcing Rust 1.21"]
  files: ["Rust-1.21.md"]
- question: "Since when can a const fn have trait bounds on its generic parameters and create function pointers?"
  kind: direct
  titles: ["Announcing Rust 1.61.0"]
  files: ["Rust-1.61.0.md"]
- question: "The release that shipped the third edition, where lambdas grab only the struct members they touch"
  kind: vague
  titles: ["Announcing Rust 1.56.0 and Rust 2021"]
  files: ["Rust-1.56.0.md"]
- question: "What debuginfo level do I get with debug = true when bootstrapping the compiler, and why was it lowered?"
  kind: direct
  titles: ["Changes to x.py defaults"]
  files: ["inside-rust/changes-to-x-py-defaults.md"]
- question: "A walkthrough of a utility that binary-searches daily builds to pinpoint which change broke your previously working project"
  kind: vague
  titles: ["Bisecting Rust Compiler Regressions with cargo-bisect-rustc"]
  files: ["inside-rust/bisecting-rust-compiler.md"]
- question: "Which year's community survey was created with the help of Dr. Jasun Carr?"
  kind: direct
  titles: ["Launching the 2019 State of Rust Survey"]
  files: ["survey-launch-2019.md"]
- question: "Transcript of a filmed conference chat with an engineer who keeps the project's servers running, about how unpaid folks couldn't be on call overnight"
  kind: vague
  titles: ["Interview with Jan David Nose"]
  files: ["rustconf-2025-interview-with-jan-david-nose.md"]
- question: "What concerns remain for Rust in the Linux kernel now that it is no longer treated as an experiment?"
  kind: direct
  titles: ["Program management update — End of 2025"]
  files: ["inside-rust/program-management-update-end-of-2025.md"]
- question: "A post-mortem on why the contributors' in-person gathering in Greece was called off"
  kind: vague
  titles: ["All Hands Retrospective"]
  files: ["inside-rust/all-hands-retrospective.md"]
- question: "Who replaced Ashley Williams in leading the crates.io team?"
  kind: direct
  titles: ["Please welcome jtgeibel as crates.io team co-lead!"]
  files: ["inside-rust/jtgeibel-crates-io-co-lead.md"]
- question: "Notice that former contributors would be kicked out of the project's code-hosting groups, with a long thank-you list of usernames"
  kind: vague
  titles: ["Removing inactive members from our GitHub organizations"]
  files: ["inside-rust/removing-inactive-members-from-github-organizations.md"]
- question: "Who implemented Control Flow Integrity support in the compiler and led the exploit mitigations project group?"
  kind: direct
  titles: ["Announcing four new members of the compiler team"]
  files: ["inside-rust/compiler-team-new-members.md"]
- question: "Warning that wasm builds will begin failing at link time on missing functions rather than quietly turning them into imports"
  kind: vague
  titles: ["Changes to WebAssembly targets and handling undefined symbols", "Announcing Rust 1.96.0"]
  files: ["changes-to-webassembly-targets-and-handling-undefined-symbols.md", "Rust-1.96.0.md"]
- question: "Which rustup release added a lower-memory mode for single-CPU machines such as the Raspberry Pi?"
  kind: direct
  titles: ["Announcing Rustup 1.22.0"]
  files: ["Rustup-1.22.0.md"]
- question: "They wanted volunteers to help localise rustc's complaints so people could read them in their mother tongue"
  kind: vague
  titles: ["Contribute to the diagnostic translation effort!"]
  files: ["inside-rust/diagnostic-effort.md"]
- question: "In which sprint did the traits working group write its proposal for a type library shared by rustc, rust-analyzer and chalk?"
  kind: direct
  titles: ["Traits working group 2020 sprint 1 summary"]
  files: ["inside-rust/traits-sprint-1.md"]
- question: "What is expected of the owner of a project goal, and can teams take over the design from them?"
  kind: direct
  titles: ["Rust Project Goals Submission Period"]
  files: ["inside-rust/announcing-project-goals.md"]
- question: "A request to try out writing an underscore in place of an array's size and letting the compiler work it out, shortly before it went stable"
  kind: vague
  titles: ["Inferred const generic arguments: Call for Testing!"]
  files: ["inside-rust/inferred-const-generic-arguments.md"]
- question: "How many GSoC proposals did Rust receive in 2026, and were AI-generated ones a problem?"
  kind: direct
  titles: ["Announcing Google Summer of Code 2026 selected projects"]
  files: ["gsoc-2026-selected-projects.md"]
- question: "Who was unanimously elected to chair the Rust Foundation board in January 2025?"
  kind: direct
  titles: ["February 2025 Project Director Update"]
  files: ["inside-rust/project-director-update@2.md"]
- question: "Introducing a person known only by two initials, who shepherded an edition and wrote several proposals, as joining the group that decides the language's features"
  kind: vague
  titles: ["Welcome TC to the Rust language design team!"]
  files: ["inside-rust/welcome-tc-to-the-lang-team.md"]
- question: "A new quiet chat stream everyone on the project gets auto-added to, for notices about long downtime and changes to shared remote machines"
  kind: vague
  titles: ["Infrastructure announcement Zulip channel"]
  files: ["inside-rust/infra-announcement-zulip-channel.md"]
- question: "The release that first let you use processor vector instructions directly, checking at run time what the chip can do"
  kind: vague
  titles: ["Announcing Rust 1.27"]
  files: ["Rust-1.27.md"]
- question: "Trying an alternative to LLVM that had just landed in the main repo and gives quicker unoptimised compiles, with timings from building Cargo"
  kind: vague
  titles: ["Using rustc_codegen_cranelift for debug builds"]
  files: ["inside-rust/Using-rustc_codegen_cranelift.md"]
- question: "Will Rust binaries still run on RHEL 6 or Ubuntu 12.04?"
  kind: direct
  titles: ["Increasing the glibc and Linux kernel requirements"]
  files: ["Increasing-glibc-kernel-requirements.md"]
- question: "Why was the non_send_fields_in_send_ty Clippy lint moved to nursery?"
  kind: direct
  titles: ["Announcing Rust 1.58.1"]
  files: ["Rust-1.58.1.md"]
- question: "Why were syntax extensions kept behind a feature gate for 1.0 while globs and macros were stabilized?"
  kind: direct
  titles: ["Stability as a Deliverable"]
  files: ["Stability.md"]
- question: "The release where you could finally string several pattern tests together in one condition, and old downloaded packages began being purged on their own"
  kind: vague
  titles: ["Announcing Rust 1.88.0"]
  files: ["Rust-1.88.0.md"]
- question: "A late note that one of the heads of the async group, a recent conference headliner, would now jointly run language design"
  kind: vague
  titles: ["Announcing Tyler Mandry as Lang Team co-lead"]
  files: ["inside-rust/lang-team-colead.md"]
- question: "A hole in the tool for making online books, where a crafted lookup term could run scripts in a reader's browser"
  kind: vague
  titles: ["mdBook security advisory"]
  files: ["mdbook-security-advisory.md"]
- question: "Until what date could people submit answers to the 2016 community survey, and how long did it take to fill in?"
  kind: direct
  titles: ["Launching the 2016 State of Rust Survey"]
  files: ["survey-2016.md"]
- question: "The package registry would stop pretending that failed requests succeeded, so very old clients would print uglier errors"
  kind: vague
  titles: ["crates.io: API status code changes"]
  files: ["crates-io-status-codes.md"]
- question: "When did the compiler start reordering struct fields automatically to reduce padding?"
  kind: direct
  titles: ["Announcing Rust 1.18"]
  files: ["Rust-1.18.md"]
- question: "Which rustup version switched the default download backend from native-tls to rustls?"
  kind: direct
  titles: ["Announcing Rustup 1.28.0"]
  files: ["Rustup-1.28.0.md"]
- question: "What do I get when I cast an out-of-range float like 300.0, or NaN, to u8 with as?"
  kind: direct
  titles: ["Announcing Rust 1.45.0"]
  files: ["Rust-1.45.0.md"]
- question: "An early essay on how the language's interfaces give you generic code at no runtime price, borrowing the C++ creator's motto"
  kind: vague
  titles: ["Abstraction without overhead: traits in Rust"]
  files: ["traits.md"]
- question: "A follow-up vulnerability notice: the earlier patch for launching Windows scripts could be dodged by adding dots or blanks to the end of the filename"
  kind: vague
  titles: ["Security advisory for the standard library (CVE-2024-43402)"]
  files: ["cve-2024-43402.md"]
- question: "A write-up full of user quotes explaining why developers are so devoted to the language and how it opened up new fields of work for them"
  kind: vague
  titles: ["What do people love about Rust?"]
  files: ["what-do-people-love-about-rust.md"]
- question: "What did the infrastructure team decide to do about the Cargo 1.14.0 artifacts stored in the CI S3 bucket?"
  kind: direct
  titles: ["2019-11-12 Infrastructure Team Meeting"]
  files: ["inside-rust/infra-team-meeting@4.md"]
- question: "When was the standard library's mpsc channel replaced with an implementation based on crossbeam?"
  kind: direct
  titles: ["Announcing Rust 1.67.0"]
  files: ["Rust-1.67.0.md"]
- question: "How can I pin or downgrade rustup itself to a specific version?"
  kind: direct
  titles: ["Announcing rustup 1.28.2"]
  files: ["Rustup-1.28.2.md"]
- question: "Can one Cargo config file include other config files, and can those be optional?"
  kind: direct
  titles: ["Announcing Rust 1.94.0", "This Development-cycle in Cargo: 1.93"]
  files: ["Rust-1.94.0.md", "inside-rust/this-development-cycle-in-cargo-1.93.md"]
- question: "Which release fixed Cargo's certificate validation errors on FreeBSD?"
  kind: direct
  titles: ["Announcing Rust 1.94.1"]
  files: ["1.94.1-release.md"]
- question: "A progress report from the folks improving how failures are reported: one common interface usable everywhere, walking stack traces, and pulling out extra details"
  kind: vague
  titles: ["What the Error Handling Project Group is Working On"]
  files: ["inside-rust/What-the-error-handling-project-group-is-working-on.md"]
- question: "The registry would stop letting you fetch a package with dashes swapped into its name or the wrong capitalisation"
  kind: vague
  titles: ["crates.io: Dropping support for non-canonical downloads"]
  files: ["crates-io-non-canonical-downloads.md"]
- question: "Programme for an inter-team video call with talks on microcontrollers and software for cars"
  kind: vague
  titles: ["CTCFT 2022-05-16 Agenda"]
  files: ["inside-rust/CTCFT-may.md"]
- question: "A small patch release after a big code host exposed its private server credential and Cargo had to stop trusting it"
  kind: vague
  titles: ["Announcing Rust 1.68.2"]
  files: ["Rust-1.68.2.md"]
