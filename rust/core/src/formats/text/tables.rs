//! Converts delimited text (CSV, TSV, `numpy.savetxt`) to rows with one character for each block.

use super::{
    Line,
    detect::{is_prose, sample_lines},
    filled,
};
use crate::{Result, memory};

/// In order of precedence, because a comma is a decimal separator in a file that has tabs or semicolons.
const DELIMITERS: [char; 5] = ['\t', ';', ',', '|', ' '];

/// The symbol of a field or an array element: a number or boolean as `0` or `1`, a single character as itself,
/// and an empty field as a space.
pub fn parse_symbol(field: &str) -> Option<char> {
    let mut characters = field.chars();
    match (characters.next(), characters.next()) {
        (None, _) => Some(' '),
        (Some(symbol), None) => Some(symbol),
        _ if field.eq_ignore_ascii_case("true") => Some('1'),
        _ if field.eq_ignore_ascii_case("false") => Some('0'),
        _ => match parse_number(field)? {
            0.0 => Some('0'),
            1.0 | 255.0 => Some('1'),
            _ => None,
        },
    }
}

fn parse_number(field: &str) -> Option<f64> {
    if field.contains(',') { field.replace(',', ".").parse().ok() } else { field.parse().ok() }
}

/// The fields of a line, without padding and quotes. A field is one symbol, so it never contains a delimiter.
fn split_fields(line: &str, delimiter: char) -> impl Iterator<Item = &str> + Clone {
    line.split(move |character: char| character == delimiter || delimiter == ' ' && character.is_whitespace())
        .filter(move |field| delimiter != ' ' || !field.is_empty())
        .map(|field| field.trim().trim_matches('"').trim())
}

/// Whether most of the non-empty fields are blocks. Other lines are titles, headers or notes.
fn is_table_row(line: &str, delimiter: char) -> bool {
    let mut field_count = 0;
    let mut block_count = 0;
    let mut other_count = 0;
    for field in split_fields(line, delimiter).take(64) {
        field_count += 1;
        if field.is_empty() {
            continue;
        }
        let is_number = parse_number(field).is_some();
        // In a grid of symbols a space may be floor, so spaces delimit only numbers and booleans.
        let is_block = is_number
            || parse_symbol(field).is_some_and(|symbol| delimiter != ' ' || "01SEG".contains(symbol));
        if is_block { block_count += 1 } else { other_count += 1 }
    }
    field_count > 1 && block_count > 2 * other_count
}

fn detect_delimiter(text: &str) -> Option<char> {
    let sample: Vec<&str> = sample_lines(text).collect();
    DELIMITERS.into_iter().find(|&delimiter| {
        let row_count = sample.iter().filter(|line| is_table_row(line, delimiter)).count();
        let is_other_row = |line: &&&str| {
            !is_prose(line)
                && !is_table_row(line, delimiter)
                && !line.chars().all(|symbol| symbol == delimiter)
        };
        row_count > sample.iter().filter(is_other_row).count()
    })
}

/// Whether the first row holds column labels or the size of the grid.
fn is_header(rows: &[Line], delimiter: char) -> bool {
    let [first, second, ..] = rows else { return false };
    let get_values = |line| split_fields(line, delimiter).filter(|field| !field.is_empty());
    let mut labels: Vec<&str> = get_values(first.text).take(64).collect();
    let label_count = labels.len();
    if label_count == 2 {
        let is_size = labels.iter().all(|label| label.parse::<u32>().is_ok_and(|size| size > 1));
        return is_size && get_values(second.text).nth(2).is_some();
    }
    labels.sort_unstable();
    labels.dedup();
    label_count > 2 && labels.len() == label_count && !labels.contains(&"S")
}

/// Whether the first column numbers the rows, as in a data frame.
fn has_index_column(rows: &[Line], delimiter: char) -> bool {
    let counts_from = |first_index: usize| {
        rows.iter().zip(first_index..).all(|(row, index)| {
            split_fields(row.text, delimiter).next().is_some_and(|field| field.parse() == Ok(index))
        })
    };
    rows.len() > 2 && (counts_from(0) || counts_from(1))
}

/// Returns `None` if the text is not a table. Each row keeps its line number, and each field becomes a column.
pub fn convert_to_rows(text: &str) -> Result<Option<String>> {
    let Some(delimiter) = detect_delimiter(text) else { return Ok(None) };
    let is_row = |line: &Line| is_table_row(line.text.trim(), delimiter);
    let mut rows = memory::gather(filled(text).skip_while(|line| !is_row(line)))?;
    // A last line that was cut off after its first field is still a row.
    let is_last_row = |line: &Line| {
        is_row(line) || parse_symbol(line.text.trim()).is_some_and(|symbol| symbol != delimiter)
    };
    rows.truncate(rows.iter().rposition(is_last_row).map_or(0, |index| index + 1));
    let rows = &rows[usize::from(is_header(&rows, delimiter))..];
    let skipped_field_count = usize::from(has_index_column(rows, delimiter));

    let mut output: Vec<u8> = memory::reserved(text.len() + 1)?;
    let mut line_number = 1;
    for row in rows {
        output.extend(std::iter::repeat_n(b'\n', row.number - line_number));
        line_number = row.number;
        let bytes = row.text.trim_end_matches([delimiter, ' ']).as_bytes();
        if skipped_field_count == 0
            && (append_plain_bits::<2>(bytes, delimiter as u8, &mut output)
                || append_plain_bits::<3>(bytes, delimiter as u8, &mut output))
        {
            continue;
        }
        for field in split_fields(row.text, delimiter).skip(skipped_field_count) {
            if field.bytes().all(|byte| byte | 1 == b'1') && !field.is_empty() {
                output.extend_from_slice(field.as_bytes());
            } else if let Some(symbol) = parse_symbol(field) {
                output.extend_from_slice(symbol.encode_utf8(&mut [0; 4]).as_bytes());
            } else {
                let offset = field.as_ptr().addr() - row.text.as_ptr().addr();
                return Err(row.error(offset, format_args!("expected 0, 1 or one character, not {field:?}")));
            }
        }
    }
    let output = String::from_utf8(output).expect("only whole characters were appended");
    // In a spreadsheet whose floor cells are empty, the ones are the walls.
    let has_empty_floor = !output.contains('0') && output.lines().any(|row| row.trim().contains(' '));
    Ok(Some(if has_empty_floor { output.replace('1', "#") } else { output }))
}

/// The fast path for `1,0,1` (`PITCH` 2) and `1, 0, 1` (`PITCH` 3). Returns whether the row has that form.
fn append_plain_bits<const PITCH: usize>(row: &[u8], delimiter: u8, output: &mut Vec<u8>) -> bool {
    let (fields, &[last @ (b'0' | b'1')]) = row.as_chunks::<PITCH>() else { return false };
    let is_plain = fields.iter().fold(true, |is_plain, field| {
        is_plain & (field[0] | 1 == b'1') & (field[1] == delimiter) & (PITCH == 2 || field[PITCH - 1] == b' ')
    });
    if is_plain {
        output.extend(fields.iter().map(|field| field[0]));
        output.push(last);
    }
    is_plain
}
