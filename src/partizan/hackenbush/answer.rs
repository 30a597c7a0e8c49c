//! All that is asked of a picture, as one answer. A part that meets a limit is left out of it.

use std::time::Duration;

use serde::{Serialize, Serializer};

use super::picture::{Edge, Picture};
use crate::error::{Error, ErrorKind, Remedy, Result};
use crate::partizan::player::{Outcome, Player};
use crate::partizan::short::Games;
use crate::watch::{Lease, Watch};

/// What an [`Answer`] is to hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    /// The most edges for which the winning cuts are listed.
    pub cuts_up_to: u64,
    /// Whether tinies, minies and uptimals are written by name.
    pub uses_names: bool,
    /// The time for writing the value and for the atomic weight. It starts anew, so that cuts that
    /// ran out of time do not cost the value too.
    pub time_for_texts: Duration,
}

#[derive(Debug, Serialize)]
pub(crate) struct Answer<'a> {
    pub value: Option<String>,
    pub outcome: Outcome,
    pub winning_cuts: Option<Cuts<'a>>,
    #[serde(serialize_with = "reason")]
    pub value_left_out: Option<Error>,
    #[serde(serialize_with = "reason")]
    pub cuts_left_out: Option<Error>,
    /// There is one if the value is all-small.
    pub atomic_weight: Option<String>,
    #[serde(serialize_with = "reason")]
    pub atomic_weight_left_out: Option<Error>,
    pub edges: usize,
    /// The edges that do not reach the ground.
    pub floating: Vec<Edge<'a>>,
    /// A sentence, if no edge is part of the game.
    pub note: Option<String>,
    #[serde(skip)]
    _lease: Lease,
}

#[derive(Debug, Serialize)]
pub(crate) struct Cuts<'a> {
    pub left: Vec<Edge<'a>>,
    pub right: Vec<Edge<'a>>,
    /// The numbers of all these edges.
    #[serde(skip)]
    pub numbers: Vec<usize>,
}

fn reason<S: Serializer>(error: &Option<Error>, serializer: S) -> Result<S::Ok, S::Error> {
    error.as_ref().map(Error::to_string).serialize(serializer)
}

impl Picture {
    /// Fails only if not even the outcome is known.
    pub(crate) fn answer(
        &self,
        games: &mut Games,
        request: Request,
        watch: &Watch,
    ) -> Result<Answer<'_>> {
        let floating = self.floating_edges();
        let standing = self.edge_count() - floating.len();
        let lists_cuts = standing as u64 <= request.cuts_up_to;
        let most_listed = floating.len() + if lists_cuts { 2 * standing } else { 0 };
        let bytes = most_listed * (size_of::<Edge<'_>>() + size_of::<usize>());
        let lease = watch.lease(bytes as u64, "the list of edges")?;
        let edges =
            |numbers: &[usize]| numbers.iter().filter_map(|&edge| self.edge(edge)).collect();

        let mut solution = self.solve(games)?;
        let outcome = solution.outcome()?;
        let mut cuts = || {
            if !lists_cuts {
                let problem = format!("the picture has more than {} edges", request.cuts_up_to);
                return Err(Error::limit(problem).with_remedy(Remedy::MoreCuts));
            }
            let left = solution.winning_cuts(Player::Left)?;
            let right = solution.winning_cuts(Player::Right)?;
            Ok(Cuts { left: edges(&left), right: edges(&right), numbers: [left, right].concat() })
        };
        let (cuts, game) = (cuts(), solution.value());
        drop(solution);
        games.limit_time(Some(request.time_for_texts));
        let spell = |games: &mut Games, game| games.spelled(game, request.uses_names);
        let value = spell(games, game);
        let weight = games
            .is_all_small(game)
            .then(|| games.atomic_weight(game).and_then(|weight| spell(games, weight)));

        let note = match (self.edge_count(), standing) {
            (0, _) => Some("The picture has no edges".into()),
            (_, 0) => Some(format!(
                "No edge touches the ground, `{}`, so the game is empty",
                self.names[0]
            )),
            _ => None,
        };
        Ok(Answer {
            outcome,
            value_left_out: value.as_ref().err().cloned(),
            value: value.ok(),
            cuts_left_out: cuts.as_ref().err().cloned(),
            winning_cuts: cuts.ok(),
            atomic_weight_left_out: weight
                .as_ref()
                .and_then(|weight| weight.as_ref().err().cloned()),
            atomic_weight: weight.and_then(Result::ok),
            edges: self.edge_count(),
            floating: edges(&floating),
            note,
            _lease: lease,
        })
    }
}

impl Answer<'_> {
    /// What cut the work short, if a part is left out for another reason than its size.
    pub fn stopped(&self) -> Option<&Error> {
        let reasons = [&self.value_left_out, &self.cuts_left_out, &self.atomic_weight_left_out];
        let is_size = |error: &Error| {
            error.kind() == ErrorKind::Limit && error.remedy() != Some(&Remedy::MoreSteps)
        };
        reasons.into_iter().flatten().find(|error| !is_size(error))
    }
}
