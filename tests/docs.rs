//! Runs the commands that the README and the docs show, and compares their output.

#[test]
fn the_docs_show_what_the_commands_print() {
    trycmd::TestCases::new().env("DEOSIL_CACHE_SIZE", "0").case("README.md").case("docs/*.md");
}

/// The `sh` blocks show no output, since it is long or varies. Their `deosil` commands must still succeed.
#[cfg(unix)]
#[test]
fn the_other_commands_of_the_docs_succeed() {
    use std::path::Path;
    use std::process::Command;

    let (folder, root) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")));
    std::os::unix::fs::symlink(root.join("examples"), folder.path().join("examples")).unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_deosil")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let pages = std::fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md")]);
    let mut count = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|ending| ending == "md")) {
        let text = std::fs::read_to_string(page).unwrap();
        let lines =
            text.split("```sh\n").skip(1).flat_map(|block| block.lines().take_while(|line| *line != "```"));
        // The server never ends, and has tests of its own.
        for line in lines.filter(|line| line.starts_with("deosil ") && !line.starts_with("deosil web")) {
            let mut shell = Command::new("bash");
            shell
                .args(["-o", "pipefail", "-c", line])
                .current_dir(&folder)
                .env("PATH", &path)
                .env("HOME", folder.path())
                .env("XDG_CACHE_HOME", folder.path());
            let output = shell.output().unwrap();
            assert!(output.status.success(), "{line}: {output:?}");
            count += 1;
        }
    }
    assert!(count > 10);
}
