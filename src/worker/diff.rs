//! One file's patch as rows to show, so that the preview and the download cannot differ.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// Lines are left out before the next row.
    Gap,
    Same,
    Removed,
    Added,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row<'a> {
    pub sign: Sign,
    /// From 1: in the old text for a removed line, else in the new.
    pub line: u32,
    /// The line in three pieces. Where it replaces or is replaced by another, the middle is what differs.
    pub pieces: [&'a str; 3],
}

pub fn rows(patch: &str) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    let (mut old, mut new) = (0, 0);
    for line in patch.lines().skip(2) {
        let (sign, number) = match line.as_bytes().first() {
            Some(b'@') => {
                let start = |sign| line.split(sign).nth(1)?.split([',', ' ']).next()?.parse().ok();
                (old, new) = (start('-').unwrap_or(1), start('+').unwrap_or(1));
                rows.extend((new > 1).then_some(Row { sign: Sign::Gap, line: new, pieces: [""; 3] }));
                continue;
            }
            Some(b' ') => (Sign::Same, new),
            Some(b'-') => (Sign::Removed, old),
            Some(b'+') => (Sign::Added, new),
            _ => continue,
        };
        old += u32::from(sign != Sign::Added);
        new += u32::from(sign != Sign::Removed);
        rows.push(Row { sign, line: number, pieces: [line[1..].trim_start_matches('\u{feff}'), "", ""] });
    }
    for run in rows.split_mut(|row| matches!(row.sign, Sign::Same | Sign::Gap)) {
        let (removed, added) = run.split_at_mut(run.iter().take_while(|row| row.sign == Sign::Removed).count());
        if removed.len() == added.len() {
            removed.iter_mut().zip(added).for_each(|(old, new)| mark_difference(old, new));
        }
    }
    rows
}

fn mark_difference<'a>(old: &mut Row<'a>, new: &mut Row<'a>) {
    fn shared(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
        a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    }
    let (a, b) = (old.pieces[0], new.pieces[0]);
    let start = shared(a.chars(), b.chars());
    let end = shared(a[start..].chars().rev(), b[start..].chars().rev());
    for (row, text) in [(old, a), (new, b)] {
        row.pieces = [&text[..start], &text[start..text.len() - end], &text[text.len() - end..]];
    }
}
