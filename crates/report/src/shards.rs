//! A batch spread over machines, and put together again.

use std::collections::BTreeMap;

use scn_diagnostic::{Code, Diagnostic};
use scn_engine::Fault;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh64::xxh64;

use crate::{Results, Study};

/// Another version may play the same seed differently.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The games of a batch whose numbers leave `index - 1` when divided by `of`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub of: u64,
}

/// What a shard's JSON has under `shard`.
#[derive(Serialize, Deserialize)]
struct Packed {
    #[serde(flatten)]
    shard: Shard,
    version: String,
    /// The results, as JSON in a string, so that no tool on the way can round them.
    data: String,
    digest: String,
}

#[derive(Debug)]
pub struct Merged {
    pub results: Results,
    /// The indexes of the shards that were not given.
    pub missing: Vec<u64>,
}

impl Shard {
    pub const MOST: u64 = 100_000;

    pub fn pack(self, results: &Results) -> Value {
        let data = serde_json::to_string(results).unwrap_or_default();
        let packed =
            Packed { shard: self, version: VERSION.to_owned(), digest: digest(&data), data };
        let mut value = results.to_json();
        value["shard"] = serde_json::json!(packed);
        value
    }
}

/// Takes each file's name and text, in any order.
pub fn merge(
    files: impl IntoIterator<Item = Result<(String, String), Fault>>,
) -> Result<Merged, Fault> {
    let mut names: BTreeMap<u64, String> = BTreeMap::new();
    let mut whole: Option<(Shard, Results)> = None;
    for file in files {
        let (name, text) = file?;
        let (shard, mut results) = unpack(&name, &text)?;
        if let Some((first, so_far)) = whole.take() {
            let other = &names[&first.index];
            if let Some(what) = difference((first, &so_far.study), (shard, &results.study)) {
                let hint = "run every shard with the same command, but for the I of `--shard I/N`";
                return Err(refuse(format!("{name} and {other} have different {what}"), hint));
            }
            results = joined(if first.index < shard.index {
                [so_far, results]
            } else {
                [results, so_far]
            });
        }
        if let Some(twin) = names.insert(shard.index, name.clone()) {
            let message =
                format!("{twin} and {name} are both shard {} of {}", shard.index, shard.of);
            return Err(refuse(message, "give each shard once"));
        }
        let index = names.keys().next().copied().unwrap_or(shard.index);
        whole = Some((Shard { index, ..shard }, results));
    }
    let (shard, results) =
        whole.ok_or_else(|| refuse("there is no shard".to_owned(), "name their files"))?;
    Ok(Merged {
        results,
        missing: (1..=shard.of).filter(|index| !names.contains_key(index)).collect(),
    })
}

/// Paths can differ from machine to machine, and those of the earlier shard are kept.
fn joined([mut earlier, later]: [Results; 2]) -> Results {
    let maps = &mut earlier.study.maps;
    maps.extend(later.study.maps);
    maps.sort_by_key(|map| map.id);
    maps.dedup_by_key(|map| map.id);
    let checks = earlier.checks.or(later.checks);
    Results { study: earlier.study, tally: earlier.tally.merged(&later.tally), checks }
}

fn unpack(name: &str, text: &str) -> Result<(Shard, Results), Fault> {
    let whole: Option<Value> = serde_json::from_str(text).ok();
    let packed = whole.and_then(|whole| Packed::deserialize(whole.get("shard")?).ok());
    let packed = packed.ok_or_else(|| {
        let hint = "make one with `scn sim SCENARIO --seed 1 --shard 1/4 --json`, and see that it ran to its end";
        refuse(format!("{name} is not the whole output of a shard"), hint)
    })?;
    if packed.version != VERSION {
        let message = format!("{name} is from scn {}, and this is {VERSION}", packed.version);
        return Err(refuse(message, "use one version for the shards and the merge"));
    }
    let Shard { index, of } = packed.shard;
    let results = serde_json::from_str(&packed.data).ok();
    let is_sound =
        digest(&packed.data) == packed.digest && (1..=of).contains(&index) && of <= Shard::MOST;
    let results = results.filter(|_| is_sound);
    Ok((
        packed.shard,
        results.ok_or_else(|| refuse(format!("{name} is damaged"), "run that shard again"))?,
    ))
}

fn difference(
    (first, one): (Shard, &Study),
    (second, other): (Shard, &Study),
) -> Option<&'static str> {
    let differences = [
        (one.sources != other.sources, "sources"),
        (one.options != other.options, "options"),
        (one.sides != other.sides || one.forbidden != other.forbidden, "bots"),
        (one.lesson != other.lesson, "learned bots"),
        (one.seed != other.seed, "seeds"),
        (one.games != other.games, "numbers of games"),
        (first.of != second.of, "numbers of shards"),
    ];
    differences.into_iter().find(|(differs, _)| *differs).map(|(_, what)| what)
}

fn digest(data: &str) -> String {
    format!("{:016x}", xxh64(data.as_bytes(), 0))
}

fn refuse(message: String, hint: &str) -> Fault {
    Diagnostic::error(Code::DamagedFile, message).hint(hint).into()
}
