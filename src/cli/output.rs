//! Writing to the standard streams, which may be closed at any time.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};

use super::Failure;
use crate::export::text;

/// Whether standard output takes colour. `NO_COLOR` and `CLICOLOR_FORCE` are honoured.
pub fn has_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// Writes a result exactly as it is. A reader that has seen enough, as `head` does, is no failure.
pub fn print(result: &str) -> Result<(), Failure> {
    let mut stream = AutoStream::always_ansi(io::stdout().lock());
    match stream.write_all(result.as_bytes()).and_then(|()| stream.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Failure::io("write", "the result", &cause)),
        _ => Ok(()),
    }
}

/// Writes one line to standard error.
pub fn remark(line: &str) {
    // There is nowhere left to report that this failed.
    let _ = writeln!(io::stderr(), "{}", text::visible(line));
}
