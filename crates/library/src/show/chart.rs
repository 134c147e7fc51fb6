//! Counts as a bar chart in SVG.

use deosil_base::wording::{grouped, markup};

const WIDTH: usize = 640;
const ROW: usize = 22;
const LEFT: usize = 90;
const LONGEST_BAR: f64 = 400.0;

/// A bar for each count, numbered from `first`.
pub(crate) fn chart(title: &str, [name, counted]: [&str; 2], first: usize, counts: &[u64]) -> String {
    let most = counts.iter().copied().max().unwrap_or(1).max(1);
    let height = 76 + ROW * counts.len();
    let title = markup(title);
    let bar = |(at, &count): (usize, &u64)| {
        let y = 62 + ROW * at;
        // A count above 0 always shows.
        let length = (LONGEST_BAR * count as f64 / most as f64).max(count.min(1) as f64);
        format!(
            "<text x='{}' y='{}' text-anchor='end'>{}</text><rect x='{LEFT}' y='{y}' width='{length:.1}' height='17' fill='#3465a4'/>\
             <text x='{:.1}' y='{1}'>{}</text>\n",
            LEFT - 10,
            y + 13,
            first + at,
            LEFT as f64 + length + 6.0,
            grouped(count)
        )
    };
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {height}' width='{WIDTH}' height='{height}' role='img' \
         font-family='sans-serif' font-size='13' fill='#1c1f24'>\n<title>{title}</title>\n<rect width='100%' height='100%' fill='#fff'/>\n\
         <text x='16' y='26' font-size='16' font-weight='bold'>{title}</text>\n\
         <g fill='#555'><text x='{}' y='52' text-anchor='end'>{name}</text><text x='{LEFT}' y='52'>{counted}</text></g>\n{}</svg>\n",
        LEFT - 10,
        counts.iter().enumerate().map(bar).collect::<String>()
    )
}
