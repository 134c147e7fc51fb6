//! Small helpers that keep every message in one style.

use std::fmt::Display;

/// Users' text in backticks, cut short if long, with control characters made visible.
pub fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(40).collect();
    format!("`{}{}`", printable(&shown), if shown.len() < text.len() { "…" } else { "" })
}

/// Users' text with control characters escaped, so that it cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// Users' text as it may stand in SVG or HTML, between tags or in a quoted attribute.
pub fn markup(text: &str) -> String {
    let escapes = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#39;")];
    let legal = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    escapes.iter().fold(legal, |text, (plain, escaped)| text.replace(plain, escaped))
}

/// A whole number with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (at, digit) in digits.chars().enumerate() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// So many units of one in `places` decimal places, with commas between its thousands and no needless zeros.
pub fn decimal(units: u64, places: u32) -> String {
    let places = places as usize;
    let digits = format!("{units:0width$}", width = places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    match fraction.trim_end_matches('0') {
        "" => grouped(whole),
        fraction => format!("{}.{fraction}", grouped(whole)),
    }
}

/// "1 move" or "1,024 moves", for a noun whose plural adds an s.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// "a, b and c".
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// An amount of memory, such as "1.5 GiB".
pub fn memory_size(bytes: f64) -> String {
    let units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let power = (bytes.max(1.0).log2() / 10.0) as usize;
    match units.get(power) {
        Some(unit) => format!("{} {unit}", (bytes / 1024f64.powi(power as i32) * 10.0).ceil() / 10.0),
        None if bytes.is_finite() => format!("{bytes:.1e} bytes"),
        None => "over 1e308 bytes".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases() {
        assert_eq!(counted(1, "move"), "1 move");
        assert_eq!(counted(33633600, "state"), "33,633,600 states");
        assert_eq!(listed(["a", "b", "c"]), "a, b and c");
        assert_eq!(memory_size(1536.0 * 1024.0), "1.5 MiB");
        assert_eq!(quoted("a\u{1b}[2J"), "`a\\u{1b}[2J`");
    }
}
