//! A job's tasks, and HyperQueue's job definition file for them.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde::Serialize;

const MOST_SHARDS: i64 = 10_000;
const DEFAULT_SHARDS: u32 = 8;
const DEFAULT_PARTS: &str = "shards";

// A command line, and how to split it.
#[derive(clap::Args)]
pub struct Work {
    /// How many parts to split the work into; a table build has one for each slice [default: 8]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MOST_SHARDS))]
    shards: Option<u32>,
    /// The folder for the parts of a match or rollout [default: shards]
    #[arg(long, value_name = "DIR")]
    parts: Option<PathBuf>,
    /// The command, as it would be run on one machine
    #[arg(last = true, required = true, value_name = "COMMAND")]
    pub words: Vec<String>,
}

/// The tasks into which one command line is split.
#[derive(Serialize)]
pub struct Job {
    name: &'static str,
    #[serde(rename = "task")]
    tasks: Vec<Task>,
    #[serde(skip)]
    program: String,
    #[serde(skip)]
    work: Work,
    /// What every task's arguments end with.
    #[serde(skip)]
    common: Vec<String>,
}

#[derive(Serialize)]
struct Task {
    id: usize,
    command: Vec<String>,
    deps: Vec<usize>,
    request: [Request; 1],
}

#[derive(Serialize)]
struct Request {
    resources: Needs,
}

/// What one task takes of its worker.
#[derive(Clone, Copy, Serialize)]
pub struct Needs {
    pub cpus: usize,
    #[serde(rename = "mem", skip_serializing_if = "Option::is_none")]
    pub memory_mib: Option<usize>,
}

impl Needs {
    pub const fn cpus(cpus: usize) -> Self {
        Self { cpus, memory_mib: None }
    }
}

pub fn text(path: &Path) -> Result<String> {
    Ok(path.to_str().with_context(|| format!("{} is not Unicode", path.display()))?.into())
}

impl Job {
    pub fn new(work: Work, program: String) -> Self {
        Self { name: "trilude", tasks: Vec::new(), program, work, common: Vec::new() }
    }

    /// Names the folder of tables to every task: a worker may have another data folder than ours.
    pub fn use_tables(&mut self, folder: &Path) -> Result<()> {
        self.common.push(format!("--tables={}", text(&std::path::absolute(folder)?)?));
        Ok(())
    }

    /// The flags that were given and that splitting the work has not taken up.
    pub fn unused_flags(&self) -> impl Iterator<Item = &'static str> {
        let Work { shards, parts, .. } = &self.work;
        [shards.and(Some("--shards")), parts.as_ref().and(Some("--parts"))].into_iter().flatten()
    }

    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty()
    }

    /// Adds a task that waits for those in `deps`, and returns its number.
    pub fn add(&mut self, words: Vec<String>, deps: Vec<usize>, resources: Needs) -> usize {
        let command = [vec![self.program.clone()], words, self.common.clone()].concat();
        let id = self.tasks.len();
        self.tasks.push(Task { id, command, deps, request: [Request { resources }] });
        id
    }

    /// The whole command, with flags that override its own.
    pub fn whole_with(&self, flags: &[String]) -> Vec<String> {
        [&self.work.words, flags].concat()
    }

    /// Adds a task for each shard, which keeps its work in a place of its own, given to `flag`.
    /// Then adds the task that `merge` makes of those places.
    pub fn shard_and_merge(
        &mut self,
        flag: &str,
        needs: Needs,
        merge: impl FnOnce(&Self, &[String]) -> Vec<String>,
    ) -> Result<()> {
        let folder = self.work.parts.take().unwrap_or(DEFAULT_PARTS.into());
        let shards = self.work.shards.take().unwrap_or(DEFAULT_SHARDS);
        std::fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let (mut places, mut deps) = (vec!["--merge".to_owned()], Vec::new());
        for nth in 1..=shards {
            let place = text(&folder.join(format!("{nth}-of-{shards}")))?;
            let words =
                self.whole_with(&[format!("--shard={nth}/{shards}"), format!("{flag}={place}")]);
            deps.push(self.add(words, Vec::new(), needs));
            places.push(place);
        }
        self.add(merge(self, &places), deps, Needs::cpus(1));
        Ok(())
    }

    /// Adds a task for each shard, with its number in place of `{}`.
    pub fn shard(&mut self) {
        let shards = self.work.shards.take().unwrap_or(DEFAULT_SHARDS);
        for nth in 1..=shards {
            let words = self.whole_with(&[format!("--shard={nth}/{shards}")]);
            let words = words.iter().map(|word| word.replace("{}", &nth.to_string())).collect();
            self.add(words, Vec::new(), Needs::cpus(1));
        }
    }
}
