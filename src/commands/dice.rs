//! `deosil dice`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use deosil::dice::{
    DesignRequest, Difficulty, GenerateRequest, Rules, SheetRequest, SolveRequest, SpellRequest,
};
use deosil::{Input, Result};

use crate::session::Session;

#[derive(Subcommand)]
pub(crate) enum Verb {
    /// Find the letters on each die from the words that the dice spell
    #[command(after_help = "Example:\n  deosil dice solve examples/dice.txt --faces 3 --explain")]
    Solve(Solve),
    /// Set puzzles that have exactly one solution
    #[command(
        after_help = "Examples:\n  deosil dice generate --difficulty easy --include quiz\n  deosil dice generate --count 10 --difficulty easy --output sheet.html --key key.html"
    )]
    Generate(Generate),
    /// Find dice that spell the most words of a list
    #[command(after_help = "Example:\n  deosil dice design --dice 5 --include anna,felix")]
    Design(Design),
    /// List the words that given dice can spell
    #[command(after_help = "Example:\n  deosil dice spell AEO CDT GNP")]
    Spell(Spell),
}

impl Verb {
    pub(crate) fn run(self, Session { context, printer, .. }: &mut Session) -> Result<()> {
        match self {
            Self::Solve(verb) => printer.report(&verb.request().run(context)?),
            Self::Generate(verb) => {
                for report in verb.request().run(context)? {
                    printer.report(&report);
                }
            }
            Self::Design(verb) => printer.report(&verb.request().run(context)?),
            Self::Spell(verb) => printer.report(&verb.request().run(context)?),
        }
        Ok(())
    }
}

#[derive(Args)]
pub(crate) struct Solve {
    /// Words, separated by lines, spaces or commas; `-` is standard input
    file: PathBuf,
    /// The number of dice [default: the length of the longest word]
    #[arg(long, value_name = "N")]
    dice: Option<usize>,
    /// The faces of each die, or `any`
    #[arg(long, value_name = "N", default_value = "6", value_parser = faces)]
    faces: Rules,
    /// The whole alphabet to place, with the letters that no word uses
    #[arg(long, value_name = "ABC…")]
    letters: Option<String>,
    /// Letters that one face serves as, such as 69,DP
    #[arg(long, value_name = "GROUPS")]
    same: Vec<String>,
    /// Let a letter stand on several dice
    #[arg(long)]
    shared: bool,
    /// List every solution
    #[arg(long)]
    all: bool,
    /// Deduce the dice step by step, as a person would
    #[arg(long, conflicts_with = "shared")]
    explain: bool,
}

fn faces(text: &str) -> Result<Rules, String> {
    match text.parse() {
        Ok(faces) => Ok(Rules::default().with_faces(faces)),
        Err(_) if text.eq_ignore_ascii_case("any") => Ok(Rules::default().with_any_faces()),
        Err(_) => Err("give a number, or `any`".to_owned()),
    }
}

impl Solve {
    fn request(self) -> SolveRequest {
        let mut rules = self.faces.with_same(&self.same.join(","));
        if let Some(dice) = self.dice {
            rules = rules.with_dice(dice);
        }
        if let Some(letters) = &self.letters {
            rules = rules.with_letters(letters);
        }
        if self.shared {
            rules = rules.with_shared_letters();
        }
        let mut request = SolveRequest::new(Input::File(self.file));
        request.rules = rules;
        request.all = self.all;
        request.explain = self.explain;
        request
    }
}

#[derive(Args)]
struct Order {
    /// The number of dice
    #[arg(long, value_name = "N", default_value_t = 4)]
    dice: usize,
    /// The faces of each die
    #[arg(long, value_name = "N", default_value_t = 6)]
    faces: usize,
    /// Words that must be among those spelled
    #[arg(long, alias = "require", value_name = "A,B")]
    include: Vec<String>,
}

#[derive(Args)]
pub(crate) struct Generate {
    /// The words to choose from [default: common English words]
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    #[command(flatten)]
    order: Order,
    /// easy, medium or hard [default: any, which is mostly hard]
    #[arg(long, value_name = "LEVEL")]
    difficulty: Option<Difficulty>,
    /// How many puzzles. No word is in two, and those of --include go into the first
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: usize,
    /// Write them as an HTML page to print, with blank dice to fill in
    #[arg(long, value_name = "SHEET")]
    output: Option<PathBuf>,
    /// Write their solutions and explanations as another
    #[arg(long, value_name = "KEY")]
    key: Option<PathBuf>,
    /// The heading of those pages [default: Letter dice]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

impl Generate {
    fn request(self) -> SheetRequest {
        let mut request = GenerateRequest::default();
        request.words = self.words.map(Input::File);
        request.dice = self.order.dice;
        request.faces = self.order.faces;
        request.include = self.order.include;
        request.difficulty = self.difficulty;
        let mut sheet = SheetRequest::new(request, self.count);
        sheet.title = self.title.unwrap_or(sheet.title);
        sheet.output = self.output;
        sheet.key = self.key;
        sheet
    }
}

#[derive(Args)]
pub(crate) struct Design {
    /// The words to spell [default: common English words]
    file: Option<PathBuf>,
    #[command(flatten)]
    order: Order,
    /// Letters that one face serves as, such as MW,NZ
    #[arg(long, value_name = "GROUPS")]
    same: Vec<String>,
}

impl Design {
    fn request(self) -> DesignRequest {
        let mut request = DesignRequest::default();
        request.words = self.file.map(Input::File);
        request.dice = self.order.dice;
        request.faces = self.order.faces;
        request.include = self.order.include;
        request.same = self.same;
        request
    }
}

#[derive(Args)]
pub(crate) struct Spell {
    /// Each die as its faces, with ? for a blank
    #[arg(value_name = "DIE", required = true)]
    dice: Vec<String>,
    /// The words to try [default: common English words]
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Letters that one face serves as, such as 69,DP
    #[arg(long, value_name = "GROUPS")]
    same: Vec<String>,
}

impl Spell {
    fn request(self) -> SpellRequest {
        let mut request = SpellRequest::new(self.dice);
        request.words = self.words.map(Input::File);
        request.same = self.same;
        request
    }
}
