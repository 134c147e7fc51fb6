//! Each problem against a plain simulation, its checker, and bad input.

use deosil_base::Source;
use deosil_contest::{Problem, Verdict};

const ALL: [Problem; 5] = [Problem::Rings, Problem::Ship, Problem::Settlers, Problem::Bulls, Problem::Island];

fn solve(problem: Problem, input: &str) -> String {
    problem.solve(&Source::new("in", input)).unwrap()
}

fn judge(problem: Problem, input: &str, output: &str) -> String {
    match problem.check(&Source::new("in", input), &Source::new("out", output)).unwrap() {
        Verdict::Accepted => "accepted".into(),
        Verdict::Wrong(error) => error.to_string(),
    }
}

#[test]
fn generated_inputs_are_solved_and_damaged_outputs_are_caught() {
    for problem in ALL {
        for input in problem.inputs(7).take(60) {
            let output = solve(problem, &input);
            assert_eq!(judge(problem, &input, &output), "accepted", "{input}");
            assert_ne!(judge(problem, &input, &output[..output.len() - 2]), "accepted");
            assert_ne!(judge(problem, &input, &format!("{output}x\n")), "accepted");
        }
    }
}

#[test]
fn rings_match_a_simulation() {
    for input in Problem::Rings.inputs(1).take(30) {
        let mut words = input.split_whitespace();
        let mut next = || words.next().unwrap();
        let mut expected = String::new();
        for number in 1..=next().parse().unwrap() {
            let mut gems: Vec<&str> = (0..14).map(|_| next()).collect();
            for _ in 0..next().parse().unwrap() {
                let ring =
                    if next() == "L" { [1, 2, 3, 4, 5, 6, 7, 8] } else { [9, 4, 10, 11, 12, 13, 14, 6] };
                let (step, before) = (if next() == "D" { 1 } else { 7 }, gems.clone());
                for i in 0..8 {
                    gems[ring[(i + step) % 8] - 1] = before[ring[i] - 1];
                }
            }
            expected += &format!("Simulation {number}: {}\n", gems.join(" "));
        }
        assert_eq!(solve(Problem::Rings, &input), expected);
    }
}

#[test]
fn settlers_match_a_simulation() {
    for input in Problem::Settlers.inputs(1).take(100) {
        let numbers: Vec<usize> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
        let (top, mut ranks, mut coins) = (numbers[1], numbers[2..].to_vec(), 0);
        while ranks[0] < top {
            for i in 0..ranks.len() {
                ranks[i] += usize::from(ranks[i] < top && ranks.get(i + 1) != Some(&ranks[i]));
            }
            coins += 1;
        }
        assert_eq!(solve(Problem::Settlers, &input), format!("{coins}\n"));
    }
}

#[test]
fn ship_and_bulls_give_each_kind_of_answer() {
    assert_eq!(solve(Problem::Ship, "5\nA captain\nB child\nC man\nD WOMAN\nE rat"), "E\nB\nD\nC\nA\n");
    assert_eq!(solve(Problem::Bulls, "1\n0123 4 0"), "0123\n");
    assert_eq!(solve(Problem::Bulls, "1\n0123 3 0"), "Need more data\n");
    assert_eq!(solve(Problem::Bulls, "1\n0123 3 1"), "Incorrect data\n");
}

#[test]
fn any_valid_island_is_accepted_and_faults_are_named() {
    for (rows, verdict) in [
        ("aab ab.", "out:3: party b is in 2 separate pieces"),
        ("abb aa.", "accepted"),
        ("aaa bb.", "accepted"),
        ("aaa ab.", "out:3: party a has 4 cells, not 3"),
        ("aaa bbb", "out:3: expected sea, `.`, found `b`"),
        ("aaa bz.", "out:3: expected a party from a to b, found `z`"),
    ] {
        assert_eq!(
            judge(Problem::Island, "2 2 1 1 2\n3 2", &format!("YES\n{}", rows.replace(' ', "\n"))),
            verdict
        );
    }
}

#[test]
fn bad_input_names_its_line_and_cause() {
    for (problem, input, start) in [
        (Problem::Rings, "1  simulations\nred", "in:1: expected a colour, found `simulations`"),
        (Problem::Rings, "5000\nred", "in:1: the number of simulations is declared as 5000, but"),
        (
            Problem::Ship,
            "99999999999\nA rat",
            "in:1: the size of the crew, `99999999999`, is beyond the limit",
        ),
        (Problem::Ship, "1\nA rat\nB rat", "in:3: `B` stands after the end"),
        (Problem::Settlers, "2 4\n3 1", "in:2: the ranks must be sorted"),
        (Problem::Bulls, "1\n1234 3 2", "in:2: the clue `1234=3,2` has a reply that adds up"),
        (Problem::Island, "3 4 2 2 2\n5 12", "in:2: the sizes add up to 17, but the island has 16"),
        (Problem::Island, "", "in:1: the input ends without the width a"),
    ] {
        let error = problem.solve(&Source::new("in", input)).unwrap_err().to_string();
        assert!(error.starts_with(start), "{error}");
    }
}
