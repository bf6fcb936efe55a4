//! Paths as the rows of a file tree.

use crate::sorting::Arrange;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Row {
    /// A folder's ends in `/`.
    pub path: String,
    pub depth: usize,
    /// The file's index, or `None` for a folder.
    pub file: Option<usize>,
}

impl Row {
    pub fn name(&self) -> &str {
        self.path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
    }
}

/// Each folder around a path, outermost first, with its closing `/`.
pub fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..=slash])
}

/// The rows that show while only the `open` folders are. A folder's files come before its folders.
pub fn rows(paths: &[String], open: &[String]) -> Vec<Row> {
    let key = |path: &str| {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        [folder, "\0", name].concat()
    };
    let mut order: Vec<(String, usize)> = paths.iter().map(|path| key(path)).zip(0..).collect();
    order.arrange();

    let mut rows = Vec::new();
    let mut previous = "";
    for (_, file) in order {
        let path = &paths[file];
        let mut depth = 0;
        let shows = folders(path).all(|folder| {
            if !previous.starts_with(folder) {
                rows.push(Row { path: folder.to_owned(), depth, file: None });
            }
            depth += 1;
            open.iter().any(|open| open == folder)
        });
        rows.extend(shows.then(|| Row { path: path.clone(), depth, file: Some(file) }));
        previous = path;
    }
    rows
}
