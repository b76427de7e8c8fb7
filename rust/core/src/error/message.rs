//! Error text that knows which of its words are parameter names.

use std::fmt;

/// The text of an error. Each interface can show the parameters in it under its own names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    /// Plain text at even indices and parameter names at odd ones. The length is odd.
    segments: Vec<String>,
}

impl Message {
    /// Parses text in which each parameter name is in backticks. Any other backtick stays text.
    pub fn from_markup(markup: &str) -> Self {
        let is_parameter_name = |name: &str| {
            !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
        };
        let mut segments = Vec::new();
        let mut text = String::new();
        let mut remaining = markup;
        while let Some((before, after)) = remaining.split_once('`') {
            text += before;
            if let Some((name, rest)) = after.split_once('`').filter(|(name, _)| is_parameter_name(name)) {
                segments.extend([std::mem::take(&mut text), name.into()]);
                remaining = rest;
            } else {
                text.push('`');
                remaining = after;
            }
        }
        segments.push(text + remaining);
        Self { segments }
    }

    /// Plain text and parameter names alternately, starting and ending with text, which may be empty.
    pub fn segments(&self) -> &[String] {
        &self.segments
    }

    /// Returns `self` followed by `suffix`.
    pub(super) fn concat(mut self, suffix: &Self) -> Self {
        let (first_text, rest) = suffix.segments.split_first().expect("a message has a segment");
        *self.segments.last_mut().expect("a message has a segment") += first_text;
        self.segments.extend_from_slice(rest);
        self
    }
}

/// Takes the text literally.
impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { segments: vec![text] }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        String::from(text).into()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.segments.iter().try_for_each(|segment| formatter.write_str(segment))
    }
}

/// Formats a [`Message`] like `format!`. Put each parameter name in backticks.
#[macro_export]
macro_rules! message {
    ($($arguments:tt)+) => {
        $crate::Message::from_markup(&format!($($arguments)+))
    };
}

#[cfg(test)]
mod tests {
    use super::Message;

    #[test]
    fn backticks_mark_only_parameter_names() {
        let message = Message::from_markup("`width` of \"a`B c\" exceeds `cell_size`");
        assert_eq!(message.segments(), ["", "width", " of \"a`B c\" exceeds ", "cell_size", ""]);
        assert_eq!(message.to_string(), "width of \"a`B c\" exceeds cell_size");
    }

    #[test]
    fn concatenation_keeps_text_and_names_alternating() {
        let message = Message::from("`a`.txt: ").concat(&Message::from_markup("set `invert`"));
        assert_eq!(message.segments(), ["`a`.txt: set ", "invert", ""]);
    }
}
