//! Converts an array literal (JSON, Python, numpy, C, JavaScript) to rows with one character for each block.

use std::borrow::Cow;

use super::{Line, filled, tables::parse_symbol};
use crate::{Error, Result, error::require, memory};

/// The byte offset of the bracket that opens an array of blocks, if there is one near the start of the text.
pub fn find_array(text: &str) -> Option<usize> {
    filled(text).take(50).find_map(|line| {
        let line_offset = line.text.as_ptr().addr() - text.as_ptr().addr();
        let prefix = &line.text[..line.text.floor_char_boundary(200)];
        prefix.match_indices(['[', '{', '(']).find_map(|(column, bracket)| {
            let before = prefix[..column].trim_end();
            let mut after = text[line_offset + column + 1..].trim_start();
            while after.starts_with("# ") || after.starts_with("//") {
                after = after.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
            }
            let starts_with_value = || {
                let token = after.split([',', ' ']).next().unwrap_or_default();
                matches!(parse_symbol(strip_numpy_type(token)), Some('0' | '1'))
            };
            let is_array = match bracket {
                "(" if before.is_empty() => after.starts_with('(') || starts_with_value(),
                "(" => before.ends_with('=') && after.starts_with('('),
                _ if !before.is_empty() && !before.ends_with(['=', '(', ':', ']']) => false,
                "{" => after.starts_with('{') || before.ends_with('=') && after.starts_with('"'),
                _ => after.starts_with(['[', '(', '"', '\'']) || starts_with_value(),
            };
            is_array.then_some(line_offset + column)
        })
    })
}

/// The value in the `repr` of a numpy scalar, such as `np.int8(1)` or `np.True_`.
fn strip_numpy_type(token: &str) -> &str {
    let Some(name) = token.strip_prefix("np.") else { return token };
    name.split_once('(').map_or(name, |(_, value)| value).trim_end_matches([')', '_'])
}

fn create_error(text: &str, offset: usize, cause: impl std::fmt::Display) -> Error {
    let line_start = text[..offset].rfind('\n').map_or(0, |index| index + 1);
    let number = text[..line_start].matches('\n').count() + 1;
    Line { number, text: &text[line_start..] }.error(offset - line_start, cause)
}

/// The contents of the string literal at `offset`, and its length with the quotes.
fn parse_string(text: &str, offset: usize) -> Result<(Cow<'_, str>, usize)> {
    let quote = char::from(text.as_bytes()[offset]);
    let Some(length) = text[offset + 1..].find(quote) else {
        return Err(create_error(text, offset, "the file is cut off: this string has no closing quote"));
    };
    let contents = &text[offset + 1..][..length];
    if !contents.contains('\\') {
        return Ok((contents.into(), length + 2));
    }
    let unescaped: String = serde_json::from_str(&format!("\"{contents}\""))
        .map_err(|_| create_error(text, offset, "this string has an invalid escape sequence"))?;
    Ok((unescaped.into(), length + 2))
}

fn is_token_end(byte: u8) -> bool {
    matches!(byte, b',' | b';' | b']' | b'}' | b')' | b'[' | b'{' | b'(') || byte.is_ascii_whitespace()
}

/// Converts the array at `start`. Each innermost array is a row, and so is each string in the outermost one.
pub fn convert_to_rows(text: &str, start: usize) -> Result<String> {
    memory::ensure_room(text.len())?;
    let bytes = text.as_bytes();
    let mut output = String::with_capacity(text.len() - start);
    let mut offset = start;
    let mut depth = 0_usize;
    let mut row_depth = None;
    let mut is_row_open = false;
    while let Some(&byte) = bytes.get(offset) {
        let mut length = 1;
        match byte {
            b'[' | b'{' | b'(' => depth += 1,
            b',' | b' ' | b'\t' | b'\r' | b'\n' => {}
            // Printing one row at a time gives a sequence of flat arrays.
            _ if depth == 0 => break,
            b']' | b'}' | b')' | b';' => {
                if std::mem::take(&mut is_row_open) {
                    output.push('\n');
                }
                depth -= usize::from(byte != b';');
                if depth == 0 && row_depth != Some(1) {
                    break;
                }
            }
            b'#' | b'/' => length = text[offset..].find('\n').unwrap_or(text.len() - offset),
            _ => {
                if *row_depth.get_or_insert(depth) != depth || depth > 2 {
                    return Err(create_error(text, offset, "expected an array with two dimensions"));
                }
                length = append_element(text, offset, depth, &mut output)?;
                is_row_open = !output.ends_with('\n');
            }
        }
        offset += length;
    }
    if depth > 0 {
        let end = text.trim_end().len();
        return Err(create_error(text, end, "the file is cut off: the array has no closing bracket"));
    }
    if let Some(distance) = text[offset..].find('[') {
        return Err(create_error(text, offset + distance, "expected one array, but this is a second one"));
    }
    let surroundings = [&text[..start], &text[offset..]].concat().to_lowercase().replace(' ', "");
    for name in ["start", "goal", "end", "entrance", "exit"] {
        require!(
            !surroundings.contains(&format!("{name}\":")) && !surroundings.contains(&format!("{name}=")),
            Parse,
            "coordinates of '{name}' outside the array are not supported; mark S and E in the array instead"
        );
    }
    require!(!output.trim().is_empty(), Parse, "the array is empty");
    Ok(output)
}

/// Appends the element at `offset` to `output`, and returns its length in the text.
fn append_element(text: &str, offset: usize, depth: usize, output: &mut String) -> Result<usize> {
    let bytes = &text.as_bytes()[offset..];
    if matches!(bytes[0], b'"' | b'\'') {
        let (contents, length) = parse_string(text, offset)?;
        let symbol = parse_symbol(&contents);
        match symbol {
            Some(symbol) if depth > 1 || contents.chars().count() == 1 => output.push(symbol),
            // `["###"]` is a whole row, and so is each element of `["###", "# #"]`.
            _ if depth == 1
                || (output.is_empty() || output.ends_with('\n'))
                    && text[offset + length..].trim_start().starts_with(']') =>
            {
                output.push_str(contents.trim_end_matches('\n'));
                output.push('\n');
            }
            // A block may be several characters wide, as in `["##", "S "]`.
            _ if contents.trim().chars().all(|symbol| contents.trim().starts_with(symbol)) => {
                output.push_str(&contents)
            }
            _ => {
                return Err(create_error(
                    text,
                    offset,
                    format_args!("expected one symbol, not {contents:?}"),
                ));
            }
        }
        return Ok(length);
    }
    let length = if bytes.starts_with(b"np.") {
        bytes.iter().position(|&byte| is_token_end(byte) && !b"()".contains(&byte))
    } else {
        bytes.iter().position(|&byte| is_token_end(byte))
    };
    let token = &text[offset..][..length.unwrap_or(bytes.len())];
    match parse_symbol(strip_numpy_type(token)) {
        Some(symbol) => output.push(symbol),
        None if token == "..." => {
            let cause = "numpy abbreviated this array with ...; write it with numpy.savetxt";
            return Err(create_error(text, offset, cause));
        }
        None => {
            return Err(create_error(
                text,
                offset,
                format_args!("expected 0, 1 or a boolean, not {token:?}"),
            ));
        }
    }
    Ok(token.len())
}
