use deosil_base::Budget;
use fearless_simd::Level;

use super::*;
use crate::model::{Code, Game, Revealed};
use crate::testing::{random_words, rng};

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let others = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let others = [None];
    others.into_iter().flatten().chain([best, Level::baseline()]).collect()
}

fn games() -> Vec<Game> {
    let mut rng = rng();
    let pegs = [
        Game::bulls(4, 7),
        Game::mastermind(4, 5),
        Game::mastermind(5, 4),
        Game::mastermind(6, 3),
        Game::mastermind(8, 2),
    ];
    pegs.into_iter().map(Result::unwrap).chain((0..20).map(|_| random_words(&mut rng, 200, 100))).collect()
}

#[test]
fn lanes_give_the_plain_replies_and_the_plain_hard_mode() {
    let mut rng = rng();
    for game in games().iter().filter(|game| Planes::serve(game)) {
        let codes: Vec<Code> = (0..game.guesses() as Code).collect();
        let (mut planes, mut replies) =
            (Planes::new(game, &codes), vec![0; codes.len().next_multiple_of(LANES)]);
        for level in levels() {
            planes.level = level;
            let [one, other] = [(); 2].map(|()| game.symbols(codes[rng.usize(..codes.len())]));
            planes.replies_to(game, one, &mut replies);
            assert!(
                codes
                    .iter()
                    .all(|&code| game.reply(one, game.symbols(code)) == u64::from(replies[code as usize]))
            );
            planes.replies_from(game, one, &mut replies);
            assert!(
                codes
                    .iter()
                    .all(|&code| game.reply(game.symbols(code), one) == u64::from(replies[code as usize]))
            );
            let revealed = Revealed::default().after(game, one, game.reply(one, other));
            let allowed = planes.allowed(game, &codes, &revealed);
            assert!(codes.iter().all(|&code| revealed.allows(game, game.symbols(code))
                == (allowed[code as usize / 64] >> (code % 64) & 1 == 1)));
        }
    }
}

#[test]
fn scans_give_the_plain_bounds() {
    let mut rng = rng();
    for game in games().iter().filter(|game| game.secrets() > 2) {
        let (bare, all) = (Table::bare(game, game.secrets.clone()), Vec::from_iter(0..game.secrets() as Row));
        let mut table = bare.part(&all, None, &Budget::default()).unwrap();
        for (level, size) in
            levels().into_iter().flat_map(|level| [3, 6, 13, 40, 300].map(|size| (level, size)))
        {
            table.level = level;
            let mut rows = rng.choose_multiple(all.iter().copied(), size);
            rows.sort_unstable();
            // Counting tells the sizes of classes. Collisions tell as much only if no class is too large.
            let is_counted = game.replies() <= 32 && rows.len() > 12;
            let capacity = if is_counted {
                Capacity { branching: 5, left: [4, 5, u8::MAX][rng.usize(..3)] }
            } else {
                Capacity { branching: 999, left: [2, u8::MAX][rng.usize(..2)] }
            };
            let (mut fast, mut plain) = (Vec::new(), Vec::new());
            assert_eq!(
                table.bounds(&rows, None, capacity, &mut fast),
                bare.bounds(&rows, None, capacity, &mut plain)
            );
            assert_eq!(fast, plain);
            bare.bounds(&rows, None, Capacity { branching: 999, left: u8::MAX }, &mut plain);
            if let (loss, Some(column)) = table.least_loss(&rows, None, 0, u8::MAX) {
                assert_eq!(
                    [2 * rows.len() as u32 - 1 + u32::from(loss), plain[column as usize]],
                    [*plain.iter().min().unwrap(); 2]
                );
            } else {
                assert!(rows.len() > 250);
            }
        }
    }
}

#[test]
fn weights_in_lanes_equal_those_of_the_plain_classes() {
    let mut rng = rng();
    for game in games().iter().filter(|game| game.secrets() > 2) {
        let (bare, all) = (Table::bare(game, game.secrets.clone()), Vec::from_iter(0..game.secrets() as Row));
        let mut table = bare.part(&all, None, &Budget::default()).unwrap();
        for (level, size) in levels().into_iter().flat_map(|level| [3, 6, 13, 40].map(|size| (level, size))) {
            table.level = level;
            let rows = rng.choose_multiple(all.iter().copied(), size);
            let weights: Vec<u64> = rows.iter().map(|_| rng.u64(..1000)).collect();
            let collided = |column: u32| -> u64 {
                let collides = |&at: &usize| {
                    rows[..at].iter().any(|&row| bare.reply(row, column) == bare.reply(rows[at], column))
                };
                (0..rows.len()).filter(collides).map(|at| weights[at]).sum()
            };
            let plain = bare.collided_weights(&rows, &weights, None);
            let column = rng.u32(..game.guesses() as u32);
            assert_eq!(plain[column as usize], collided(column));
            assert_eq!(table.collided_weights(&rows, &weights, None), plain);
            let (least, ceiling) = (*plain.iter().min().unwrap(), rng.u64(1..5000));
            let (fast, column) = table.least_collided_weight(&rows, &weights, None, ceiling);
            assert_eq!(
                (fast, column.map(collided)),
                (least.min(ceiling), (least < ceiling).then_some(least))
            );
            if table.can_count() {
                let squares: Vec<f32> = (0..=size).map(|size| (size * size) as f32).collect();
                let sums = table.sums_over_classes(&rows, &squares, &Budget::default()).unwrap();
                let (mut sorted, mut classes) = (Vec::new(), Vec::new());
                let column = rng.u32(..game.guesses() as u32);
                bare.split(&rows, column, &mut sorted, &mut classes);
                assert_eq!(
                    sums[column as usize],
                    classes.iter().map(|&(_, size)| f32::from(size * size)).sum::<f32>()
                );
            }
        }
    }
}
