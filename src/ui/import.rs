//! Files, folders and zips, chosen or dropped. A file's size is checked before it is read.

use js_sys::{Array, Promise, Uint8Array};
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, DataTransfer, FileList, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

use super::app::{App, State};
use super::browser::{field, reason};
use super::changes::{Incoming, Origin};
use crate::diagram::View;
use crate::export::text::counted;
use crate::sorting::Arrange;
use crate::source::{File, Kind, Refusal, Workspace};
use crate::worker::{Request, Response, decode_file, is_wanted};

/// Files that are read at once.
const BATCH: usize = 64;
/// A zip may hold much that is never opened, such as providers, but all of it has to fit in memory.
const LARGEST_ZIP: f64 = 200e6;

type Named = (String, Blob);

impl State {
    /// Opens what the user chose in a file input.
    pub fn import_chosen(self: App, files: &FileList, is_folder: bool) {
        let name = if is_folder { "webkitRelativePath" } else { "name" };
        let files = (0..files.length()).filter_map(|index| files.get(index));
        let files = files.filter_map(|file| Some((field(&file, name).as_string()?, file.into())));
        let files = files.filter(|(path, _)| !is_folder || is_wanted(path)).collect();
        spawn_local(self.import(files, is_folder));
    }

    pub fn import_dropped(self: App, dropped: &DataTransfer) {
        // Entries can be taken only while the event lasts.
        let items = dropped.items();
        let entries = (0..items.length()).filter_map(|index| items.get(index)?.webkit_get_as_entry().ok()?);
        let entries: Vec<FileSystemEntry> = entries.collect();
        if !entries.iter().any(FileSystemEntry::is_directory) {
            return dropped.files().iter().for_each(|files| self.import_chosen(files, false));
        }
        self.working("Looking through the folder", None);
        spawn_local(async move {
            match walk(entries).await {
                Ok(files) => self.import(files, true).await,
                Err(refusal) => self.refuse(refusal),
            }
        });
    }

    pub async fn import(self: App, files: Vec<Named>, is_folder: bool) {
        let is_zip = |(path, _): &Named| path.to_ascii_lowercase().ends_with(".zip");
        let outcome = match &files[..] {
            [zip] if is_zip(zip) => self.unzip(zip).await,
            _ if files.iter().any(is_zip) => Err(Refusal("Open a zip by itself, without other files.".into())),
            _ => self.read(&files).await.map(|files| self.take(files, is_folder)),
        };
        outcome.unwrap_or_else(|refusal| self.refuse(refusal));
    }

    async fn read(&self, files: &[Named]) -> Result<Vec<File>, Refusal> {
        let (mut read, mut size) = (Vec::new(), 0.0);
        for batch in files.chunks(BATCH) {
            // Asking a file's size waits for the disk, so it is done a batch at a time too.
            size += batch.iter().map(|(_, blob)| blob.size()).sum::<f64>();
            Refusal::check_size(files.len(), size as usize)?;
            self.working("Reading files", Some((read.len(), files.len())));
            let reads: Vec<JsFuture> = batch.iter().map(|(_, blob)| blob.array_buffer().into()).collect();
            for ((path, _), bytes) in batch.iter().zip(reads) {
                let bytes = bytes.await.map_err(|error| unreadable(path, &error))?;
                read.push(decode_file(path.clone(), Uint8Array::new(&bytes).to_vec())?);
            }
        }
        Ok(read)
    }

    async fn unzip(self: App, (path, zip): &Named) -> Result<(), Refusal> {
        if zip.size() > LARGEST_ZIP {
            return Err(Refusal(
                "The zip is larger than 200 MB, which is the limit. Unzip it, and open the folder.".into(),
            ));
        }
        self.working("Unpacking the zip", None);
        let bytes = JsFuture::from(zip.array_buffer()).await.map_err(|error| unreadable(path, &error))?;
        self.ask(Request::Unzip(Uint8Array::new(&bytes).to_vec()), move |response| match response {
            Response::Files(files) => self.take(files, true),
            Response::Refused(refusal) => self.refuse(refusal),
            _ => {}
        });
        Ok(())
    }

    /// Loose files may be only part of a module, so they are read as a paste is.
    fn take(self: App, mut files: Vec<File>, is_whole: bool) {
        if files.is_empty() {
            return self.refuse(Refusal("It holds no Terraform files.".into()));
        }
        files.arrange_by(|a, b| a.path.cmp(&b.path));
        match files.len() {
            1 => self.stop_working(),
            count => self.done(format!("Read {}.", counted(count, "file"))),
        }
        let kind = if is_whole { Kind::Project } else { Kind::Paste };
        let project = Workspace { kind, files, ..Workspace::default() }.into();
        self.offer_project(Incoming {
            label: "the files",
            project,
            view: View::default(),
            origin: Origin::Saved,
            can_join: true,
        });
    }

    fn refuse(&self, refusal: Refusal) {
        self.problem(format!("Nothing was opened. {refusal}"));
    }
}

fn unreadable(path: &str, error: &JsValue) -> Refusal {
    Refusal(format!("`{path}` could not be read: {}.", reason(error)))
}

/// The wanted files in and under some dropped entries.
async fn walk(mut entries: Vec<FileSystemEntry>) -> Result<Vec<Named>, Refusal> {
    let mut files = Vec::new();
    while let Some(entry) = entries.pop() {
        let path = entry.full_path().trim_start_matches('/').to_owned();
        let failed = |error| unreadable(&path, &error);
        if entry.is_directory() && !matches!(entry.name().as_str(), ".git" | "node_modules") {
            let reader = entry.unchecked_ref::<FileSystemDirectoryEntry>().create_reader();
            // Each call gives some of the entries, and then none.
            loop {
                let more = Promise::new(&mut |ok, fail| _ = reader.read_entries_with_callback_and_callback(&ok, &fail));
                let more: Array = JsFuture::from(more).await.map_err(failed)?.unchecked_into();
                if more.length() == 0 {
                    break;
                }
                entries.extend(more.iter().map(JsCast::unchecked_into));
            }
        } else if entry.is_file() && is_wanted(&path) {
            let entry: &FileSystemFileEntry = entry.unchecked_ref();
            let file = Promise::new(&mut |ok, fail| entry.file_with_callback_and_callback(&ok, &fail));
            let file = JsFuture::from(file).await.map_err(failed)?;
            files.push((path, file.unchecked_into()));
            Refusal::check_size(files.len(), 0)?;
        }
    }
    Ok(files)
}
