//! `regions count`.

use clap::Args;
use deosil_base::wording::counted;
use deosil_regions::count;
use serde_json::json;

use super::inputs::MapArgs;
use crate::failure::Outcome;
use crate::json::with_status;
use crate::run::Run;

#[derive(Args)]
pub(crate) struct Count {
    #[command(flatten)]
    map: MapArgs,
    /// The number of equal parts
    #[arg(long, value_name = "K")]
    parts: usize,
}

impl Count {
    pub(super) fn run(self, run: &mut Run) -> Outcome {
        let answer = count(&self.map.read(run)?, self.parts, &run.budget())?;
        let number = answer.count.as_ref().map(ToString::to_string);
        run.answer(
            answer.status,
            || with_status(answer.status, json!({"count": number, "reason": answer.reason})),
            || match (&number, &answer.reason) {
                (Some(_), Some(reason)) => format!("Impossible: {reason}.\n"),
                (Some(number), None) => format!(
                    "Exactly {} into {} of equal size.\n",
                    counted(number, "division"),
                    counted(self.parts, "connected part")
                ),
                (None, reason) => format!("Unknown: {}.\n", reason.as_deref().unwrap_or_default()),
            },
        )
    }
}
