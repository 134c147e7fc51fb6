//! A sheet of puzzles and its key, as HTML to print.

use deosil_base::wording::markup;
use deosil_dice::Step;

use super::generate::GenerateReport;

const STYLE: &str = "@page { margin: 15mm }
body { font: 11pt/1.4 sans-serif; max-width: 180mm; margin: auto; color: #000; background: #fff }
h1 { font-size: 18pt; margin: 0 0 2mm }
h2 { font-size: 12pt; margin: 0; break-after: avoid }
h2 small { font-weight: normal }
p { margin: 1.5mm 0 }
section { border-top: 1px solid #888; margin-top: 4mm; padding-top: 2mm }
.puzzle, li { break-inside: avoid }
.words { font: bold 12pt/1.5 monospace; word-spacing: 0.4em }
.dice { display: flex; flex-wrap: wrap; gap: 4mm }
.die { display: grid; grid-template-columns: repeat(3, 10mm); gap: 1mm; padding: 1.5mm; border: 2px solid; border-radius: 3mm }
.die span { height: 10mm; border: 1px solid #888; border-radius: 1mm }
ol { margin: 1mm 0; font-size: 10pt }
";

fn document(title: &str, body: &str) -> String {
    let title = markup(title);
    format!(
        "<!doctype html>\n<html lang='en'>\n<meta charset='utf-8'>\n<title>{title}</title>\n<style>\n{STYLE}</style>\n\
         <h1>{title}</h1>\n{body}</html>\n"
    )
}

fn heading(number: usize, puzzle: &GenerateReport) -> String {
    let level = puzzle.difficulty.map(|level| format!(" <small>({level})</small>")).unwrap_or_default();
    format!("<h2>Puzzle {number}{level}</h2>\n<p class='words'>{}</p>\n", markup(&puzzle.words.join(" ")))
}

/// There is at least one puzzle, and all have dice alike.
pub(super) fn sheet(title: &str, puzzles: &[&GenerateReport]) -> String {
    let (dice, faces) = (puzzles[0].dice.len(), puzzles[0].dice[0].chars().count());
    let mut body = format!(
        "<p>Each puzzle has {dice} dice with {faces} letters each, and no letter is on two dice. Each of its words can be \
         rolled: each letter of the word comes from a different die. So two letters of one word are never on \
         the same die. Fill in the letters on each die.</p>\n\
         <p>Name: ______________________________</p>\n"
    );
    let blank_dice = format!("<div class='die'>{}</div>", "<span></span>".repeat(faces)).repeat(dice);
    for (number, puzzle) in (1..).zip(puzzles) {
        body += &format!("<section class='puzzle'>\n{}", heading(number, puzzle));
        body += &format!("<div class='dice'>{blank_dice}</div>\n</section>\n");
    }
    document(title, &body)
}

/// For each puzzle, `explanations` has its steps and whether they reach the end.
pub(super) fn key(title: &str, puzzles: &[&GenerateReport], explanations: &[(Vec<Step>, bool)]) -> String {
    let mut body = format!(
        "<p>The dice, and the letters on each, may stand in any order. The seed was {}.</p>\n<ol>\n",
        puzzles[0].seed
    );
    for (puzzle, (steps, _)) in puzzles.iter().zip(explanations) {
        // An explanation numbers the dice as it meets them.
        let dice = steps.iter().map(|step| &step.dice).find(|dice| !dice.is_empty()).unwrap_or(&puzzle.dice);
        body += &format!("<li><span class='words'>{}</span></li>\n", markup(&dice.join(" ")));
    }
    body += "</ol>\n<p>In the explanations, letters <i>meet</i> if they are in one word, and so are on different dice.</p>\n";
    for ((number, puzzle), (steps, is_complete)) in (1..).zip(puzzles).zip(explanations) {
        body += &format!("<section>\n{}<ol>\n", heading(number, puzzle));
        for Step { depth, text, .. } in steps {
            body += &format!("<li style='margin-left: {depth}em'>{}</li>\n", markup(text));
        }
        body += if *is_complete { "</ol>\n" } else { "</ol>\n<p>The explanation is cut off here.</p>\n" };
        body += "</section>\n";
    }
    document(&format!("{title}: the key"), &body)
}
