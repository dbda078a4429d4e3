"""A study that runs in waves, and asks only about what is still undecided. docs/proofs/live-study.md has its proof."""
