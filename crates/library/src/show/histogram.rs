//! Counts as a table with bars.

use deosil_base::wording::grouped;

const BAR_WIDTH: u64 = 40;

/// A row for each count, numbered from `first`.
pub(crate) fn histogram([name, counted]: [&str; 2], first: usize, counts: &[u64]) -> String {
    let most = counts.iter().copied().max().unwrap_or(1);
    let name_width = name.len();
    let width = grouped(most).len().max(counted.len());
    let row = |(number, &count): (usize, &u64)| {
        let bar = "█".repeat(((count * BAR_WIDTH + most / 2) / most) as usize);
        format!("{number:>name_width$}  {:>width$}  {bar}", grouped(count)).trim_end().to_owned() + "\n"
    };
    format!("{name}  {counted:>width$}\n{}", (first..).zip(counts).map(row).collect::<String>())
}
