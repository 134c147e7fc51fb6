//! Of the named columns of a table or of JSON, which has the codes and which the weights.

use deosil_base::wording::{listed, quoted};
use deosil_base::{Error, Result};

use super::{Reading, Rows, number};

const CODE_NAMES: &str =
    "word words answer answers guess guesses solution solutions secret secrets code codes";
const WEIGHT_NAMES: &str =
    "weight weights count counts freq frequency probability prob likelihood occurrences";
/// Such numbers do not say how likely a word is.
const ORDER_NAMES: &str = "rank id index number no nr row position order day date length";
/// A message names at most so many columns.
const MOST_NAMED: usize = 8;

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own.eq_ignore_ascii_case(name))
}

pub(crate) fn names_codes(name: &str) -> bool {
    is_among(CODE_NAMES, name)
}

pub(super) fn names_weights(name: &str) -> bool {
    is_among(WEIGHT_NAMES, name)
}

pub(super) struct Column<'a> {
    pub(super) name: &'a str,
    pub(super) cells: Vec<&'a str>,
}

impl Column<'_> {
    fn has_numbers(&self) -> bool {
        self.cells.first().is_some_and(|cell| number(&cell.replace(',', "")).is_some())
    }
}

fn names<'a>(columns: impl Iterator<Item = &'a Column<'a>>) -> String {
    listed(columns.take(MOST_NAMED).map(|column| quoted(column.name)))
}

impl<'a> Reading<'a, '_> {
    /// `has_decimal_commas` says whether a point may mark thousands.
    pub(super) fn rows_of(&mut self, columns: &[Column<'a>], has_decimal_commas: bool) -> Result<Rows<'a>> {
        let places = |test: &dyn Fn(usize, &Column<'_>) -> bool| -> Vec<usize> {
            (0..columns.len()).filter(|&at| test(at, &columns[at])).collect()
        };
        let mut possible = places(&|_, column| names_codes(column.name));
        if possible.is_empty() {
            possible = places(&|_, column| columns.len() == 1 || !column.has_numbers());
        }
        let [codes] = possible[..] else {
            let message = format!("it is not clear which of {} has the list", names(columns.iter()));
            let error =
                Error::new(message).with_help("keep one of them, or call just that one `word` or `code`");
            return Err(self.source.locate(columns.first().map_or("", |first| first.name), error));
        };
        let mut possible = places(&|at, column| at != codes && names_weights(column.name));
        if possible.is_empty() {
            let is_order = |column: &Column<'_>| column.name.is_empty() || is_among(ORDER_NAMES, column.name);
            let is_whole = |column: &Column<'_>| column.cells.len() == columns[codes].cells.len();
            possible = places(&|at, column| {
                at != codes && column.has_numbers() && is_whole(column) && !is_order(column)
            });
        }
        if possible.len() > 1 {
            let message = format!(
                "it is not clear which of {} has the weights",
                names(possible.iter().map(|&at| &columns[at]))
            );
            let error = Error::new(message).with_help("call just that one `weight`");
            return Err(self.source.locate(columns[possible[0]].name, error));
        }
        let weights = possible.first().map(|&at| &columns[at]);
        if let Some(weights) = weights.filter(|weights| !names_weights(weights.name)) {
            self.note(format!("{} was taken for the weights", quoted(weights.name)));
        }
        let unused = places(&|at, column| {
            at != codes && !possible.contains(&at) && column.cells.iter().any(|cell| !cell.is_empty())
        });
        if !unused.is_empty() {
            let list = quoted(columns[codes].name);
            self.note(format!(
                "the list is {list}, and nothing is taken from {}",
                names(unused.iter().map(|&at| &columns[at]))
            ));
        }
        self.paired(&columns[codes], weights, has_decimal_commas)
    }

    fn paired(
        &self,
        codes: &Column<'a>,
        weights: Option<&Column<'a>>,
        has_decimal_commas: bool,
    ) -> Result<Rows<'a>> {
        let mut rows = Rows { codes: codes.cells.clone(), weights: Vec::new() };
        if let Some(empty) = rows.codes.iter().find(|code| code.is_empty()) {
            return Err(self
                .source
                .error(empty, format!("this row has nothing under {}", quoted(codes.name))));
        }
        let Some(weights) = weights else { return Ok(rows) };
        if weights.cells.len() != codes.cells.len() {
            let message =
                format!("{} has not as many entries as {}", quoted(weights.name), quoted(codes.name));
            return Err(self.source.error(weights.name, message));
        }
        for (&code, &cell) in codes.cells.iter().zip(&weights.cells) {
            if may_mark_thousands(cell, ',') || (has_decimal_commas && may_mark_thousands(cell, '.')) {
                let error =
                    Error::new(format!("the weight {} could have thousands or decimals", quoted(cell)));
                return Err(self.source.locate(
                    cell,
                    error.with_help("leave out the mark between thousands, or add a fourth decimal"),
                ));
            }
            let with_point = cell.replacen(',', ".", 1);
            rows.weights.push(
                self.weight(code, Some(if number(&with_point).is_some() { &with_point } else { cell }))?,
            );
        }
        Ok(rows)
    }
}

fn may_mark_thousands(cell: &str, mark: char) -> bool {
    cell.split_once(mark).is_some_and(|(whole, rest)| {
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && is_digits(whole)
            && is_digits(rest)
    })
}
