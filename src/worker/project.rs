//! The user's files as the page holds them, and the changes that are made to whole files.
//!
//! A clone shares its texts, so keeping one for "undo" costs little.

use super::Document;
use crate::report::{Change, Part};
use crate::sorting::Arrange;
use crate::source::{File, Kind, Refusal, Settings, Workspace};

/// Never without a document.
#[derive(Debug, Clone)]
pub struct Project {
    pub kind: Kind,
    pub documents: Vec<Document>,
    pub settings: Settings,
}

impl From<Workspace> for Project {
    fn from(Workspace { kind, files, settings }: Workspace) -> Self {
        let documents = files.into_iter().map(|file| Document::new(file.path, file.text)).collect();
        let mut project = Self { kind, documents, settings };
        project.keep_one();
        project
    }
}

impl Default for Project {
    fn default() -> Self {
        Workspace::default().into()
    }
}

impl Project {
    pub fn workspace(&self) -> Workspace {
        let file = |document: &Document| File { path: document.path.clone(), text: document.text().to_owned() };
        Workspace { kind: self.kind, files: self.documents.iter().map(file).collect(), settings: self.settings.clone() }
    }

    pub fn bytes(&self) -> usize {
        self.documents.iter().map(|document| document.text().len()).sum()
    }

    pub fn is_blank(&self) -> bool {
        self.documents.iter().all(|document| document.body().trim_start().is_empty())
    }

    pub fn has_same_files(&self, other: &Self) -> bool {
        self.documents == other.documents
    }

    pub fn position(&self, path: &str) -> Option<usize> {
        self.documents.iter().position(|document| document.path == path)
    }

    /// The file to show first: the shallowest Terraform file, `main.tf` if there is one.
    pub fn likeliest(&self) -> usize {
        let rank = |path: &str| (!path.ends_with(".tf"), path.matches('/').count(), !path.ends_with("main.tf"));
        (0..self.documents.len()).min_by_key(|&index| rank(&self.documents[index].path)).unwrap_or_default()
    }

    /// A path that the user typed, if a file can take it.
    pub fn vacant(&self, path: &str) -> Result<String, Refusal> {
        let path = clean_path(path.trim())?;
        let within = |inner: &str, outer: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
        let clashes =
            |taken: &&Document| taken.path == path || within(&taken.path, &path) || within(&path, &taken.path);
        match self.documents.iter().find(clashes) {
            Some(taken) => Err(Refusal(format!("`{}` is there already.", taken.path))),
            None => Ok(path),
        }
    }

    /// Adds documents, in place of any that have their paths.
    pub fn merge(&mut self, documents: Vec<Document>) {
        let mut paths: Vec<&str> = documents.iter().map(|document| document.path.as_str()).collect();
        paths.arrange();
        self.documents.retain(|document| paths.binary_search(&document.path.as_str()).is_err());
        self.documents.extend(documents);
    }

    /// Takes the files out of the one folder that holds them all, if there is one.
    pub fn unwrap_folder(&mut self) {
        let Some(slash) = self.documents[0].path.find('/') else { return };
        let folder = self.documents[0].path[..=slash].to_owned();
        if self.documents.iter().all(|document| document.path.starts_with(&folder)) {
            self.documents.iter_mut().for_each(|document| document.path.replace_range(..folder.len(), ""));
        }
    }

    pub fn rename(&mut self, file: usize, path: &str) {
        let old = std::mem::replace(&mut self.documents[file].path, path.to_owned());
        self.settings.var_files.iter_mut().filter(|chosen| **chosen == old).for_each(|chosen| *chosen = path.into());
    }

    pub fn remove(&mut self, file: usize) {
        let removed = self.documents.remove(file);
        self.settings.var_files.retain(|chosen| *chosen != removed.path);
        self.keep_one();
    }

    pub fn rewrite(&mut self, changes: &[Change]) {
        for change in changes {
            let document = &mut self.documents[change.file as usize];
            *document = Document::new(document.path.clone(), change.text.clone());
        }
    }

    /// Makes a file of each part of a paste. Text outside the parts stays in the file that held it.
    pub fn split(&mut self, parts: &[Part]) -> Result<(), Refusal> {
        let mut files: Vec<File> = Vec::new();
        let mut append = |path: &str, text: &str| match files.iter_mut().find(|file| file.path == path) {
            Some(file) => file.text.push_str(text),
            None => files.push(File { path: path.to_owned(), text: text.to_owned() }),
        };
        for (document, file) in self.documents.iter().zip(0..) {
            let mut at = 0;
            let mut rest = String::new();
            for Part { path, place } in parts.iter().filter(|part| part.place.file == file) {
                rest.push_str(document.text().get(at..place.start as usize).unwrap_or_default());
                at = place.end as usize;
                append(&clean_path(path)?, &document.text()[place.start as usize..at]);
            }
            rest.push_str(&document.text()[at..]);
            if at == 0 || !rest.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}').is_empty() {
                append(&document.path, &rest);
            }
        }
        *self = Workspace { kind: self.kind, files, settings: self.settings.clone() }.into();
        Ok(())
    }

    fn keep_one(&mut self) {
        if self.documents.is_empty() {
            (self.kind, self.documents) = (Kind::Paste, vec![Document::new("main.tf".into(), String::new())]);
        }
    }
}

/// A relative path with `/` between folders. One that could leave the folder is refused.
pub fn clean_path(path: &str) -> Result<String, Refusal> {
    let names: Vec<&str> = path.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).collect();
    let has_drive = names.first().is_some_and(|name| name.as_bytes().get(1) == Some(&b':'));
    if names.contains(&"..") || path.starts_with(['/', '\\']) || has_drive {
        Err(Refusal(format!("The path `{path}` leads outside the project's folder.")))
    } else if names.is_empty() || path.ends_with(['/', '\\']) {
        Err(Refusal("A file needs a name, such as `main.tf`.".into()))
    } else {
        Ok(names.join("/"))
    }
}

/// Whether to open a file found in a folder or a zip. Terraform passes over hidden ones, such as macOS's `._main.tf`.
pub fn is_wanted(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    Workspace::wants(path) && (!name.starts_with('.') || name == ".terraform.lock.hcl")
}

pub fn decode_file(path: String, bytes: Vec<u8>) -> Result<File, Refusal> {
    match String::from_utf8(bytes) {
        Ok(text) => Ok(File { path, text }),
        Err(_) => Err(Refusal(format!("`{path}` is not UTF-8 text, which Terraform needs too. Save it as UTF-8."))),
    }
}
