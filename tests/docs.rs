//! Runs the commands that the README and the docs show, and compares their output.

#[test]
fn the_docs_show_what_the_commands_print() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}
