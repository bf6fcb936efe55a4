//! What `--help` and `explain` print.

use crate::manual::{ENTRIES, Entry};

pub const OVERVIEW: &str = "\
Unknot finds the hidden cycles and missing references that make a Terraform apply fail.
It needs no `terraform init`, no credentials and no network.

Usage:
  unknot check PATH      Report what will or can fail, and why
  unknot graph PATH      Print the dependency graph, as data or as a picture
  unknot fix PATH        Print the rewrites as a diff, or apply them with --write
  unknot link PATH       Make a link that opens the configuration in the page
  unknot explain [RULE]  Describe a rule, or list them all

PATH is a root module's folder. One file, or `-` for standard input, is read as a paste:
it may be a fragment, with prose and error logs around the code.

Options:
  -h, --help     Print help; after a command, that command's
  -V, --version  Print the version

Exit status: 0 clean, 1 errors or warnings, 2 could not run.
";

const CHECK: &str = "\
Report what will or can fail, and why. Exits with 1 on any error or warning; notes do not count.

Usage: unknot check PATH [OPTIONS]

Options:
  --format FORMAT  text (default), json, or sarif for GitHub code scanning
";

const GRAPH: &str = "\
Print what waits for what, with the needs that Terraform does not know of.

Usage: unknot graph PATH [OPTIONS]

Options:
  --format FORMAT  json (default), svg, mermaid or dot
";

const FIX: &str = "\
Print the rewrites as a diff that `git apply` takes. Each is verified by analysing its result.
Exits with 1 while the files have errors or warnings.

Usage: unknot fix PATH [OPTIONS]

Options:
  --write    Change the files instead; for `-`, print the whole rewritten text
  --review   Also take the fixes that have a cost, such as a changed value or version
  --rule ID  Mend only this rule's findings, notes included
";

const LINK: &str = "\
Print a link that holds the configuration in its fragment, which browsers send to no server.
Literal secrets are replaced, and listed on standard error.

Usage: unknot link PATH [OPTIONS]

Options:
  --base URL      Where the page is hosted; default $UNKNOT_URL, else http://127.0.0.1:8080/
  --keep-secrets  Replace nothing
";

const EXPLAIN: &str = "\
Print a rule's entry in the manual, with a failing and a mended example. With no RULE, list the rules.

Usage: unknot explain [RULE]
";

const READING: &str = "
PATH is a root module's folder. One file, or `-` for standard input, is read as a paste.

How to read it:
  --var-file FILE                   Take variables from a file, as Terraform does; may be repeated
  --var NAME=VALUE                  Set a variable, over any file; may be repeated
  --provider-version azurerm=X.Y.Z  Judge for this version, whatever the files ask for
  --log FILE                        Explain the errors in the log of a failed run; may be repeated
";

/// The help of the command with this name, if there is one.
pub fn command(name: &str) -> Option<String> {
    let own = match name {
        "check" => CHECK,
        "graph" => GRAPH,
        "fix" => FIX,
        "link" => LINK,
        "explain" => return Some(EXPLAIN.to_owned()),
        _ => return None,
    };
    Some([own, READING].concat())
}

/// A line for each rule.
pub fn rules() -> String {
    let width = ENTRIES.iter().map(|entry| entry.id.len()).max().unwrap_or(0);
    ENTRIES.iter().map(|entry| format!("{:width$}  {}\n", entry.id, entry.title)).collect()
}

/// A page of the manual. It stays Markdown, which reads well as it is.
pub fn entry(entry: &Entry) -> String {
    format!("# {}: {}\n\n{}", entry.id, entry.title, entry.text)
}
