//! All that an analysis is given: files, and the user's choices about how to read them.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// Input past one of these is refused.
pub mod limits {
    /// Bytes of text in all files together.
    pub const BYTES: usize = 20_000_000;
    /// Files in a workspace.
    pub const FILES: usize = 20_000;
    /// Blocks once every module call is expanded.
    pub const BLOCKS: usize = 50_000;
    /// Brackets, braces and interpolations open at once.
    pub const NESTING: usize = 64;
    /// Module calls within module calls.
    pub const MODULE_DEPTH: usize = 32;
}

/// One file, exactly as saved: line endings and a byte-order mark are part of the text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    /// Relative, with `/` between folders.
    pub path: String,
    pub text: String,
}

/// How much of a configuration the files claim to be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// Perhaps a fragment, perhaps with prose and logs around the code.
    #[default]
    Paste,
    /// A folder as Terraform would read it. `.log` and `.txt` files in it are read as pasted errors.
    Project,
}

/// What the user chose in place of Unknot's own assumptions.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// The root module's folder, `""` for the top. `None` takes the likeliest.
    pub root: Option<String>,
    /// Paths of workspace files to read as `-var-file`, weakest first.
    pub var_files: Vec<String>,
    /// Root variables, each written as for `-var`.
    pub variables: BTreeMap<String, String>,
    /// An azurerm version, such as `3.73.0`.
    pub provider_version: Option<String>,
}

/// Files, and how to read them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Workspace {
    pub kind: Kind,
    pub files: Vec<File>,
    pub settings: Settings,
}

impl Workspace {
    /// One pasted text.
    pub fn paste(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self { files: vec![File { path: path.into(), text: text.into() }], ..Self::default() }
    }

    /// Whether a file found in a folder or an archive is one that an analysis can use.
    pub fn wants(path: &str) -> bool {
        const ENDINGS: [&str; 8] = [
            ".tf",
            ".tf.json",
            ".tofu",
            ".tofu.json",
            ".tfvars",
            ".tfvars.json",
            ".terraform.lock.hcl",
            ".terraform/modules/modules.json",
        ];
        ENDINGS.iter().any(|ending| path.ends_with(ending))
    }
}

/// Why there is no result: the input is past a limit, or is not Terraform.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal(pub String);

impl Refusal {
    /// Refuses a workspace of this many files and bytes if it is past a limit.
    pub fn check_size(files: usize, bytes: usize) -> Result<(), Self> {
        if files > limits::FILES {
            Err(Self("The input has more than 20,000 files, which is the limit.".into()))
        } else if bytes > limits::BYTES {
            Err(Self("The input is larger than 20 MB, which is the limit.".into()))
        } else {
            Ok(())
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}
