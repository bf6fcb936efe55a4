//! The `unknot` command, run as a script would run it.

#![cfg(not(target_arch = "wasm32"))]

mod contract;
mod reading;
mod writing;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const NETWORK: &str = r#"resource "azurerm_virtual_network" "hub" {
  name                = "vnet-hub"
  resource_group_name = "rg"
}
"#;

/// Spells out the network's name, which has a safe fix.
const SUBNET: &str = r#"resource "azurerm_subnet" "endpoints" {
  name                 = "endpoints"
  resource_group_name  = "rg"
  virtual_network_name = "vnet-hub"
}
"#;

fn mended(subnet: &str) -> String {
    subnet.replace("\"vnet-hub\"", "azurerm_virtual_network.hub.name")
}

struct Folder(TempDir);

#[derive(Debug)]
struct Outcome {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (path, text) in files {
            folder.write(path, text);
        }
        folder
    }

    fn faulty() -> Self {
        Self::with(&[("network.tf", NETWORK), ("subnet.tf", SUBNET)])
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        self.launch(env!("CARGO_BIN_EXE_unknot").into(), arguments)
    }

    fn launch(&self, program: PathBuf, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command.env_remove("UNKNOT_URL").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(&mut self.command(arguments), b"")
    }

    #[cfg(unix)]
    fn set_mode(&self, path: &str, mode: u32) {
        fs::set_permissions(self.path(path), std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
    }

    #[cfg(unix)]
    fn link(&self, path: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
    }

    /// Runs as someone whom permissions bind, which root is not.
    #[cfg(unix)]
    fn run_unprivileged(&self, arguments: &str) -> Outcome {
        use std::os::unix::{fs::MetadataExt, process::CommandExt};
        const NOBODY: u32 = 65_534;
        if fs::metadata(&self.0).unwrap().uid() != 0 {
            return self.run(arguments);
        }
        // The build folder may be closed to others. A child does the copying, since a file that this
        // process holds open for writing while another test forks could not be run.
        self.set_mode("", 0o755);
        assert!(Command::new("cp").arg(env!("CARGO_BIN_EXE_unknot")).arg(self.path("")).status().unwrap().success());
        Outcome::of(self.launch(self.path("unknot"), arguments).uid(NOBODY).gid(NOBODY), b"")
    }
}

impl Outcome {
    fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command.spawn().unwrap();
        // The command may refuse its input before it has read all of it.
        let _ = child.stdin.take().unwrap().write_all(input);
        let output = child.wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{self:?}"))
    }

    /// One field of each entry of a list in the JSON.
    #[track_caller]
    fn column(&self, list: &str, field: &str) -> Vec<String> {
        self.json()[list].as_array().unwrap().iter().map(|entry| entry[field].as_str().unwrap().to_owned()).collect()
    }

    #[track_caller]
    fn could_not_run(&self, causes: &[&str]) {
        assert!(self.status == 2 && self.out.is_empty(), "{self:?}");
        assert!(causes.iter().all(|cause| self.err.contains(cause)), "{self:?}");
    }
}
