use unknot::export::patch;
use unknot::worker::diff::{Sign, rows};

#[test]
fn rows_carry_line_numbers_and_what_differs() {
    let old = "1\r\n2\r\n3\r\n4\r\n-- a\r\n@@\r\nname = \"é\"\r\nend";
    let patch = patch::file("main.tf", Some(old), &old.replace("\"é\"", "a.b.name"));
    let rows: Vec<_> = rows(&patch).into_iter().map(|row| (row.sign, row.line, row.pieces)).collect();
    let expected = [
        (Sign::Gap, 4, ["", "", ""]),
        (Sign::Same, 4, ["4", "", ""]),
        (Sign::Same, 5, ["-- a", "", ""]),
        (Sign::Same, 6, ["@@", "", ""]),
        (Sign::Removed, 7, ["name = ", "\"é\"", ""]),
        (Sign::Added, 7, ["name = ", "a.b.name", ""]),
        (Sign::Same, 8, ["end", "", ""]),
    ];
    assert_eq!(rows, expected);
}
