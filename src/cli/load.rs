//! Which files an analysis needs, and their text.
//!
//! A folder is read as Terraform reads it: its own files, then the folders that its modules name.
//! The rest of the tree is never listed, however large it is.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use super::Failure;
use super::arguments::Source;
use crate::engine::{Cache, Session};
use crate::source::{File, Kind, Refusal, Workspace, limits};

const LOCK_FILE: &str = ".terraform.lock.hcl";
const MODULE_MANIFEST: &str = ".terraform/modules/modules.json";

/// Where a workspace's files came from.
pub struct Disk {
    /// The folder that the workspace's paths start from, with links resolved.
    root: PathBuf,
    /// One for each of the workspace's files.
    pub origins: Vec<Origin>,
}

pub struct Origin {
    /// The file's path in the workspace.
    path: String,
    /// Absent for standard input.
    pub location: Option<PathBuf>,
    /// The bytes were valid UTF-8, so writing the text back would change nothing.
    pub exact: bool,
}

impl Disk {
    /// Each file's path from the working folder, as editors, `git apply` and code scanning expect it.
    /// For a project outside that folder, paths start from the project.
    pub fn paths(&self) -> Vec<String> {
        let working = env::current_dir().and_then(fs::canonicalize).ok();
        let base = working.as_deref().filter(|working| self.root.starts_with(working)).unwrap_or(&self.root);
        self.origins.iter().map(|origin| relative(base, &self.root.join(&origin.path))).collect()
    }
}

/// Reads and analyses what the command line names.
pub fn analyse(source: &Source) -> Result<(Session, Disk), Failure> {
    let (workspace, cache, disk) = read(source)?;
    Ok((Session::with_cache(workspace, cache)?, disk))
}

/// Reads what the command line names. The cache holds what had to be parsed to find the modules.
pub fn read(source: &Source) -> Result<(Workspace, Cache, Disk), Failure> {
    let path = source.path.as_path();
    let unreadable = |cause| Failure::io("read", path.display(), &cause);
    let is_input = path == Path::new("-");
    let is_folder = !is_input && fs::metadata(path).map_err(unreadable)?.is_dir();
    let root = fs::canonicalize(if is_folder { path } else { folder_of(path) }).map_err(unreadable)?;
    let mut loader = Loader { workspace: Workspace::default(), disk: Disk { root, origins: Vec::new() }, bytes: 0 };
    let mut cache = Cache::default();
    if is_folder {
        loader.project(path, &mut cache)?;
    } else if is_input {
        loader.take("stdin".to_owned(), None, io::stdin().lock(), 0)?;
    } else {
        loader.file(name_of(path), path.to_owned())?;
    }
    for file in &source.var_files {
        loader.var_file(file, path)?;
    }
    for log in &source.logs {
        // The ending is what marks a project's file as a log.
        let name = name_of(log);
        loader.file(if name.ends_with(".log") { name } else { name + ".log" }, log.clone())?;
    }
    loader.workspace.settings.variables.clone_from(&source.variables);
    loader.workspace.settings.provider_version.clone_from(&source.provider_version);
    Ok((loader.workspace, cache, loader.disk))
}

struct Loader {
    workspace: Workspace,
    disk: Disk,
    bytes: usize,
}

impl Loader {
    fn project(&mut self, root: &Path, cache: &mut Cache) -> Result<(), Failure> {
        self.workspace.kind = Kind::Project;
        self.workspace.settings.root = Some(String::new());
        self.folder(root, "")?;
        if !self.workspace.files.iter().any(|file| is_configuration(&file.path)) {
            let root = root.display();
            return Err(Failure(format!("There is no .tf file directly in {root}. Give the folder of a root module.")));
        }
        if root.join(MODULE_MANIFEST).exists() {
            self.file(MODULE_MANIFEST.to_owned(), root.join(MODULE_MANIFEST))?;
        }
        let mut seen = BTreeSet::from([String::new()]);
        let mut asked = 0;
        // Asking costs a pass over all the text, which files that cannot hold a module call are spared.
        while self.workspace.files[asked..].iter().any(|file| file.text.contains("module")) {
            asked = self.workspace.files.len();
            for folder in cache.wanted_folders(&self.workspace) {
                if seen.insert(folder.clone()) {
                    refuse_loop(root, &folder)?;
                    self.folder(&root.join(&folder), &format!("{folder}/"))?;
                }
            }
        }
        Ok(())
    }

    /// Reads one module's files. The root, whose `prefix` is empty, also has variables and a lock file.
    fn folder(&mut self, location: &Path, prefix: &str) -> Result<(), Failure> {
        let unreadable = |cause| Failure::io("read", location.display(), &cause);
        let entries = match fs::read_dir(location) {
            // The module is out of view, and is drawn as such.
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(()),
            entries => entries.map_err(unreadable)?,
        };
        let mut files = Vec::new();
        for entry in entries {
            let entry = entry.map_err(unreadable)?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if !is_configuration(&name) && !(prefix.is_empty() && (name == LOCK_FILE || is_variables(&name))) {
                continue;
            }
            let (kind, path) = (entry.file_type().map_err(unreadable)?, entry.path());
            // A link that leads nowhere is kept, so that opening it reports why.
            if kind.is_file() || fs::metadata(&path).map_or(true, |target| target.is_file()) {
                files.push((format!("{prefix}{name}"), path));
                Refusal::check_size(self.workspace.files.len() + files.len(), self.bytes)?;
            }
        }
        files.sort_unstable();
        files.into_iter().try_for_each(|(path, location)| self.file(path, location))
    }

    /// Reads a `--var-file`, named from the working folder or, as with `terraform -chdir`, from the root.
    fn var_file(&mut self, given: &Path, root: &Path) -> Result<(), Failure> {
        let location = if given.exists() || !root.join(given).exists() { given.to_owned() } else { root.join(given) };
        let folder = fs::canonicalize(folder_of(&location));
        let folder = folder.map_err(|cause| Failure::io("read", given.display(), &cause))?;
        let path = relative(&self.disk.root, &folder.join(name_of(&location)));
        self.workspace.settings.var_files.push(path.clone());
        if self.workspace.files.iter().any(|file| file.path == path) { Ok(()) } else { self.file(path, location) }
    }

    fn file(&mut self, path: String, location: PathBuf) -> Result<(), Failure> {
        let unreadable = |cause| Failure::io("read", location.display(), &cause);
        let file = fs::File::open(&location).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        self.take(path, Some(location), file, usize::try_from(size).unwrap_or(usize::MAX))
    }

    /// Adds a file of about `size` bytes. A stream, whose size is not known, is read no further than the limit.
    fn take(&mut self, path: String, location: Option<PathBuf>, from: impl Read, size: usize) -> Result<(), Failure> {
        let files = self.workspace.files.len() + 1;
        Refusal::check_size(files, self.bytes.saturating_add(size))?;
        let mut bytes = Vec::with_capacity(size);
        let room = (limits::BYTES - self.bytes + 1) as u64;
        from.take(room).read_to_end(&mut bytes).map_err(|cause| Failure::io("read", &path, &cause))?;
        self.bytes += bytes.len();
        Refusal::check_size(files, self.bytes)?;

        let (text, encoding, lossy) = encoding_rs::UTF_8.decode(&bytes);
        let exact = encoding == encoding_rs::UTF_8 && !lossy;
        // Decoding drops a byte-order mark, which a workspace keeps.
        let mark = if exact && text.len() < bytes.len() { "\u{feff}" } else { "" };
        self.workspace.files.push(File { path: path.clone(), text: [mark, &text].concat() });
        self.disk.origins.push(Origin { path, location, exact });
        Ok(())
    }
}

/// Terraform passes over hidden files, such as the lock that an editor leaves beside an open one.
fn is_configuration(name: &str) -> bool {
    Workspace::wants(name) && !name.starts_with('.') && !is_variables(name)
}

fn is_variables(name: &str) -> bool {
    (name.ends_with(".tfvars") || name.ends_with(".tfvars.json")) && !name.starts_with(".#")
}

/// Refuses a module folder that is a link to a folder on its own path, since that path would never end.
fn refuse_loop(root: &Path, folder: &str) -> Result<(), Failure> {
    let location = root.join(folder);
    if !location.is_symlink() {
        return Ok(());
    }
    let Ok(target) = fs::canonicalize(&location) else { return Ok(()) };
    let mut above = Path::new(folder).ancestors().skip(1).filter(|above| root.join(above).is_symlink());
    if above.any(|above| fs::canonicalize(root.join(above)).is_ok_and(|above| above == target)) {
        return Err(Failure(format!("{} is a symbolic link that leads back to itself.", location.display())));
    }
    Ok(())
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The way from one absolute folder to a path, with `/` between its parts.
fn relative(base: &Path, path: &Path) -> String {
    let [base, path] = [base, path].map(|path| {
        let mut parts = Vec::new();
        for part in path.components() {
            match part {
                Component::ParentDir => drop(parts.pop()),
                Component::CurDir => {}
                _ => parts.push(part.as_os_str().to_string_lossy()),
            }
        }
        parts
    });
    let shared = base.iter().zip(&path).take_while(|(ours, theirs)| ours == theirs).count();
    let up = base[shared..].iter().map(|_| "..");
    up.chain(path[shared..].iter().map(AsRef::as_ref)).collect::<Vec<_>>().join("/")
}
