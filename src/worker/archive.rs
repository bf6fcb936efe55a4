//! Zip files, in and out.
//!
//! Sizes are checked against the limits before anything is inflated, and no entry may inflate past
//! the size that it declared.

use std::io::Write;

use rawzip::{CompressionMethod, ZipArchive, ZipArchiveWriter};
use rustc_hash::FxHashSet;

use super::{clean_path, decode_file, is_wanted};
use crate::source::{File, Refusal};

fn damaged<E>(_: E) -> Refusal {
    Refusal("This is not a zip file, or it is damaged.".into())
}

/// The files of an archive that an analysis can use.
pub fn unpack(bytes: &[u8]) -> Result<Vec<File>, Refusal> {
    let archive = ZipArchive::from_slice(bytes).map_err(damaged)?;
    let mut entries = archive.entries();
    let (mut wanted, mut paths, mut total) = (Vec::new(), FxHashSet::default(), 0_usize);
    while let Some(entry) = entries.next_entry().map_err(damaged)? {
        let name = String::from_utf8_lossy(entry.file_path().as_bytes());
        if name.ends_with(['/', '\\']) {
            continue;
        }
        let path = clean_path(&name)?;
        if !is_wanted(&path) {
            continue;
        }
        let size = usize::try_from(entry.uncompressed_size_hint()).unwrap_or(usize::MAX);
        total = total.saturating_add(size);
        Refusal::check_size(wanted.len() + 1, total)?;
        if entry.flags().is_encrypted() {
            return Err(Refusal("The zip has a password. Unzip it, and open the folder.".into()));
        } else if entry.mode().is_symlink() {
            return Err(Refusal(format!("`{path}` is a symbolic link. Unzip the archive, and open the folder.")));
        } else if !paths.insert(path.clone()) {
            return Err(Refusal(format!("The zip holds `{path}` twice.")));
        }
        wanted.push((path, size, entry.crc32(), entry.compression_method(), entry.wayfinder()));
    }

    let read = |(path, size, checksum, method, wayfinder)| {
        let data = archive.get_entry(wayfinder).map_err(damaged)?.data();
        let bytes = inflate(data, method, size)?;
        if rawzip::crc32(&bytes) == checksum { decode_file(path, bytes) } else { Err(damaged(())) }
    };
    wanted.into_iter().map(read).collect()
}

fn inflate(data: &[u8], method: CompressionMethod, size: usize) -> Result<Vec<u8>, Refusal> {
    // Entries can share their data, so its length needs a bound too. Deflate adds next to nothing.
    let data = &data[..data.len().min(2 * size + 64)];
    match method {
        CompressionMethod::STORE => data.get(..size).map(Vec::from).ok_or_else(|| damaged(())),
        CompressionMethod::DEFLATE => miniz_oxide::inflate::decompress_to_vec_with_limit(data, size)
            .map_err(|_| Refusal("The zip is damaged, or inflates to more than it declares.".into())),
        _ => Err(Refusal("The zip is not compressed with Deflate. Unzip it, and open the folder.".into())),
    }
}

/// An archive of the files, byte for byte.
pub fn pack(files: &[File]) -> Result<Vec<u8>, Refusal> {
    let write = || -> Result<Vec<u8>, rawzip::Error> {
        let mut archive = ZipArchiveWriter::new(Vec::new());
        for file in files {
            let (mut entry, config) = archive.new_file(file.path.as_str()).start()?;
            let mut writer = config.wrap(&mut entry);
            writer.write_all(file.text.as_bytes())?;
            let (_, descriptor) = writer.finish()?;
            entry.finish(descriptor)?;
        }
        archive.finish()
    };
    write().map_err(|_| Refusal("The zip could not be written. A file's path may be too long.".into()))
}
