//! Lists, symbols and replies as people write them.

use deosil_base::{Allowance, Budget, Result, Source};
use deosil_codes::{Game, PegRules, StrategyOptions, check, deduce, strategy};

fn words(text: &str) -> Result<Game> {
    Game::words(&Source::new("list", text), None)
}

fn secrets(game: &Game) -> String {
    deduce(game, &[]).unwrap().candidates.join(" ")
}

fn pegs(mut rules: PegRules, symbols: &str) -> Result<Game> {
    rules.symbols = Some(symbols.to_owned());
    Game::of_pegs(&rules, &Allowance::default())
}

#[test]
fn a_list_gives_the_same_words_however_it_is_saved() {
    for (text, note) in [
        ("cigar\nrebut\nsissy\n", ""),
        ("Word\r\n\r\ncigar\r\nrebut\r\nsissy", "`Word` was taken for a heading"),
        ("My list for the class\nword\ncigar\nrebut\nsissy", "heading"),
        ("Wordle answers\ncigar rebut sissy", "heading"),
        (",word\n0,cigar\n1,rebut\n7,sissy", "nothing is taken from"),
        (",0\n0,cigar\n1,rebut\n2,sissy", "nothing is taken from"),
        ("0\ncigar\nrebut\nsissy", "heading"),
        ("List:\ncigar\nrebut\nsissy", "heading"),
        ("rank;Word;level\n1;cigar;basic\n;;\n2;\"rebut\";\"a;\nb\"\n3;sissy", "`rank` and `level`"),
        (r#"{"title": "Daily", "words": ["cigar", "rebut", "sissy"]}"#, "nothing is taken from `title`"),
        (r#"[{"word": "cigar"}, {"word": "rebut"}, {"word": "sissy"}]"#, ""),
        (r#"{"word": {"0": "cigar", "1": "rebut", "2": "sissy"}}"#, ""),
        ("1. cigar\n2. rebut\n3. sissy", "numbers of the rows"),
        ("['cigar', 'rebut', 'sissy']", ""),
        ("# mine\nWORDS = (\n  'cigar',\n  'rebut', \"sissy\",\n)\n", "name of the list"),
        ("const words = [\"cig\\u0061r\",\"rebut\",\"sissy\"];", "name of the list"),
        ("{\n\"answers\": [\"cigar\", \"rebut\", \"sissy\"]\n}", "name of the list"),
    ] {
        let game = words(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!((secrets(&game).as_str(), game.weight_decimals()), ("cigar rebut sissy", None), "{text}");
        assert_eq!(game.notes().is_empty(), note.is_empty(), "{text}");
        assert!(game.notes().concat().contains(note), "{text}: {:?}", game.notes());
    }
    let doubtful = words("words\ncigar\nrebut").unwrap();
    assert!(doubtful.secrets() == 3 && doubtful.notes()[0].contains("was read as part of the list"));
    assert!(words("Valid Words\ncigar\nrebut").unwrap().notes()[0].contains("if it is a heading"));
    assert!(words("cigar rebut -----").unwrap().notes()[0].contains("no letters"));
    assert_eq!(words("about,count,words\ncigar,rebut,sissy").unwrap().secrets(), 6);
    for sums in ["(1+2)=3\n3=(2+1)", r#"["(1+2)=3", "3=(2+1)"]"#] {
        assert_eq!(secrets(&words(sums).unwrap()), "(1+2)=3 3=(2+1)");
    }
    assert_eq!(secrets(&words("123,456\n789,120").unwrap()), "120 123 456 789");
}

#[test]
fn weights_are_exact_however_they_are_saved() {
    for (text, decimals, sum) in [
        ("cigar,1\nrebut,30\nsissy,2", 0, 33),
        ("word;count\ncigar;1\nrebut;30\nsissy;2", 0, 33),
        ("words\tcount\ncigar\t1.0\nrebut\t3e1\nsissy\t2", 0, 33),
        ("Frequencies\n,word,n\n0,cigar,1\n1,rebut,30\n2,sissy,2", 0, 33),
        ("count;note;word\n1;;cigar\n30,5;x;rebut\n2;;sissy\n33,5;;Total", 1, 335),
        (",0\ncigar,1\nrebut,30\nsissy,2", 0, 33),
        ("Counter({'cigar': 1, 'rebut': 30, 'sissy': 2})", 0, 33),
        (r#"[{"word": "cigar", "n": 1}, {"word": "rebut", "n": 30}, {"word": "sissy", "n": 2}]"#, 0, 33),
        ("cigar 0\nrebut 0.25\nsissy 0.125", 3, 375),
        ("{\"cigar\": 1, \"rebut\": 30,\n\"sissy\":\n2}", 0, 33),
        ("[('cigar', 1), ('rebut', 23135851162), ('sissy', 2)]", 0, 23_135_851_165),
        ("cigar,1\nrebut,3\nsissy,4\nREBUT,3", 0, 11),
        ("cigar,0.1\nrebut,0.5666666666666667\nsissy,0.3333333333333333", 13, 10_000_000_000_000),
    ] {
        let game = words(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        let read = (secrets(&game), game.weight_decimals(), game.total_weight());
        assert_eq!(read, ("rebut sissy cigar".to_owned(), Some(decimals), sum), "{text}");
        assert_eq!(game.notes().concat().contains("rounded"), decimals == 13);
    }
}

#[test]
fn a_list_that_could_be_misread_is_refused() {
    for (text, part) in [
        ("cigar,1\nrebut\nsissy,2", "list:2: `rebut` has no weight"),
        ("cigar\nrebut,1\nsissy,2", "list:2: `1` is a number"),
        ("cigar,1\nrebut,-2", "list:2: `rebut` has a weight below 0"),
        ("cigar;0,5\nrebut;0,25", "list:1: `5` is a second number"),
        ("cigar,0\nrebut,0", "every weight is 0"),
        ("cigar,1e14\nrebut,1", "limit"),
        ("cigar\nrebut\nsis\nhumph", "list:3: `sis` has 3 letters"),
        ("cigar rebut sis humph\nawake blush", "list:1: `sis` has 3 letters"),
        ("[]", "no word"),
        ("cigar,NaN\nrebut,5\nsissy,2", "list:1: `NaN`"),
        ("word,weight\ncigar,n/a\nrebut,5", "list:2: `cigar` has no weight: `n/a` is no number"),
        ("word;count\ncigar;1.250\nrebut;800", "list:2: the weight `1.250` could have thousands"),
        ("word,count\ncigar,1,250", "list:2: `250` stands under no heading"),
        (r#"{"valid": ["cigar", "rebut"], "extra": ["aahed"]}"#, "which of `valid` and `extra`"),
        (r#"{"cigar": 1, "rebut": null}"#, "`rebut` has no weight"),
    ] {
        let error = words(text).unwrap_err().to_string();
        assert!(error.contains(part), "{text}: {error}");
    }
}

#[test]
fn folded_accents_match_plain_letters_and_are_still_shown() {
    let game =
        words("leão\npeão\nlixo\navós\navôs").unwrap().with_folded_accents(&Allowance::default()).unwrap();
    assert!(game.secrets() == 4 && game.notes()[0].contains("avôs is now avós"));
    for clue in ["leao=bggg", "LEÃO=bggg", "léaô=0222"] {
        let clue = game.clue(clue).unwrap();
        assert_eq!(clue.to_string(), "leão=bggg");
        assert_eq!(deduce(&game, &[clue]).unwrap().candidates, ["peão"]);
    }
    let tree = strategy(&game, &StrategyOptions::default(), &Budget::default()).unwrap().tree.unwrap();
    assert!(tree.write(&game).contains("peão"));
}

#[test]
fn pegs_go_by_their_own_symbols_or_names() {
    let plain = Game::mastermind(3, 4).unwrap();
    let count = |game: &Game, clue: &str| deduce(game, &[game.clue(clue).unwrap()]).unwrap().candidates.len();
    for (symbols, clue, shown) in [
        ("RGBY", "rrg=1,1", "RRG=1,1"),
        ("R, G, B, Y", "R,R,G=1A1B", "RRG=1,1"),
        ("🔴🟢🔵🟡", "🔴🔴🟢=1b1w", "🔴🔴🟢=1,1"),
        ("red,green,blue,yellow", "Red,red,GREEN=1B 1C", "red,red,green=1,1"),
        ("red,green,blue,yellow", "rrg=1,1", "red,red,green=1,1"),
        ("red green grey rød", "red red gree=1,1", "red,red,green=1,1"),
    ] {
        let game = pegs(PegRules::mastermind(3), symbols).unwrap();
        assert_eq!(
            (game.clue(clue).unwrap().to_string().as_str(), count(&game, clue)),
            (shown, count(&plain, "112=1,1"))
        );
        let tree = strategy(&game, &StrategyOptions::default(), &Budget::default()).unwrap().tree.unwrap();
        assert_eq!((check(&game, &Source::new("tree", tree.write(&game))).unwrap().total()), 206);
    }
    let named = pegs(PegRules::mastermind(2), "red,blue,black").unwrap();
    let list = Source::new("list", "first,second,weight\nred,blue,3\nblack,red,5\n");
    assert_eq!(
        secrets(&named.clone().with_secrets(&list, &Allowance::default()).unwrap()),
        "black,red red,blue"
    );
    for (error, part) in [
        (named.clue("red,bl=0,0").unwrap_err(), "`bl` begins blue and black"),
        (named.clue("red,pink=0,0").unwrap_err(), "`pink` is none of them"),
        (pegs(PegRules::bulls(2), "RGr").unwrap_err(), "stands twice"),
        (plain.clue("112=2B").unwrap_err(), "write both counts"),
        (plain.clue("112=1A1X").unwrap_err(), "`x`, which is no mark"),
        (words("cat").unwrap().clue("cat=bqg").unwrap_err(), "`q`, which is no mark"),
    ] {
        assert!(error.to_string().contains(part), "{error}");
    }
}

#[test]
fn chosen_secrets_and_no_leading_zero() {
    let mut rules = PegRules::bulls(4);
    rules.leading_zero = false;
    let game = Game::of_pegs(&rules, &Allowance::default()).unwrap();
    assert_eq!((game.secrets(), game.guesses()), (4536, 4536));
    assert!(game.clue("0123=0,0").unwrap_err().to_string().contains("leading zero"));
    let chosen = |text: &str| {
        Game::bulls(3, 6).unwrap().with_secrets(&Source::new("list", text), &Allowance::default())
    };
    assert_eq!(secrets(&chosen("code\n012\n345,120").unwrap()), "012 120 345");
    assert_eq!(secrets(&chosen("012,1\n345,120").unwrap()), "345 012");
    assert_eq!(secrets(&chosen("code,count\n012,120\n345,450").unwrap()), "345 012");
    for (text, part) in [
        ("012\n349", "list:2: `349` is not a code"),
        ("011\n345\n120", "list:1: `011` repeats"),
        ("12\n345\n120", "list:1: `12`"),
    ] {
        let error = chosen(text).unwrap_err().to_string();
        assert!(error.contains(part), "{error}");
    }
}

#[test]
fn the_embedded_game_is_still_that_of_saved_trees_and_checkpoints() {
    let game = Game::english_words();
    assert_eq!(
        (game.secrets(), game.guesses(), game.fingerprint().as_str()),
        (2067, 11_062, "2556ec8451168e2d1cef4593369d0cc1")
    );
    let known = Game::known_english_words();
    assert_eq!(deduce(&known, &[]).unwrap().candidates, deduce(&game, &[]).unwrap().candidates);
    let rare = deduce(&known, &[known.clue("melee=ggggg").unwrap()]).unwrap();
    assert!(rare.unlisted == ["melee"] && rare.conflict.is_empty());
}
