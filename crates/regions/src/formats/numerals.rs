//! Numbers as spreadsheets write them, such as `1,234.50`, `1.234,50` or `$1 234`.

const CURRENCIES: [char; 4] = ['$', '€', '£', '¥'];
const SPACERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

fn bare(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || CURRENCIES.contains(&c))
}

/// `text` with a point before its decimals and nothing between its thousands, if it is a number whose decimals follow
/// `mark`.
pub(super) fn plain(text: &str, mark: char) -> Option<String> {
    let text = bare(text);
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    let groups: Vec<&str> = whole.split(|c| c == ',' || c == '.' || SPACERS.contains(&c)).collect();
    if let [first, .., last] = groups[..] {
        // In India, the groups before the last have two digits.
        let is_grouped = (1..=3).contains(&first.len()) && !first.starts_with('0') && last.len() == 3;
        if !is_grouped || groups[1..].iter().any(|group| !(2..=3).contains(&group.len())) {
            return None;
        }
    }
    let point = if fraction.is_empty() { "" } else { "." };
    Some(format!("{}{point}{fraction}", groups.concat())).filter(|number| number.parse::<f64>().is_ok())
}

/// What the values of a column show of their decimal mark.
#[derive(Clone, Default)]
pub(super) struct Marks {
    needs_point: bool,
    needs_comma: bool,
    /// One that reads both ways, such as `1,234`.
    doubtful: Option<String>,
}

impl Marks {
    pub(super) fn add(&mut self, text: &str) {
        if !text.contains([',', '.']) || self.needs_point {
            return;
        }
        match (plain(text, '.'), plain(text, ',')) {
            (Some(_), None) => self.needs_point = true,
            (None, Some(_)) => self.needs_comma = true,
            (Some(_), Some(_)) if self.doubtful.is_none() => self.doubtful = Some(text.to_owned()),
            _ => {}
        }
    }

    pub(super) fn mark(&self) -> char {
        if self.needs_comma && !self.needs_point { ',' } else { '.' }
    }

    /// A value that would be another number with the other mark, unless some value tells the mark.
    pub(super) fn doubtful(&self) -> Option<&str> {
        self.doubtful.as_deref().filter(|_| !self.needs_point && !self.needs_comma)
    }
}
